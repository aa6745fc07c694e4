/* SPDX-License-Identifier: MIT */
#include "process/injection.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "arch/way-back.h"
#include "process/process-info.h"

#define MAX_ERRNO 4095
#define GET_RSEQ_CONFIGURATION 0x420f /* Linux 5.13 */
#define RSEQ_SECTION_OFFSET 8

bool injection_begin(struct injection *injection, pid_t thread, struct vdso_code code)
{
	*injection =
		(struct injection){ .thread = thread, .code = code, .status = -1, .memory = -1 };
	if (!code.system_call || !registers_read(thread, &injection->own))
		return false;
	injection->lent = injection->own;
	return tracee_get_mask(thread, &injection->mask);
}

static off_t borrowed_stack(const struct injection *injection)
{
	return (off_t)(registers_stack(&injection->own) - RED_ZONE_BYTES - INJECTION_STACK_BYTES);
}

/* The kernel forgets a restartable sequence that it finds the thread outside of. */
static void save_section(struct injection *injection)
{
	uint64_t area = 0;

	if (ptrace(GET_RSEQ_CONFIGURATION, injection->thread, sizeof(area), &area) > 0 && area &&
	    pread(injection->memory, &injection->section, sizeof(injection->section),
		  (off_t)(area + RSEQ_SECTION_OFFSET)) > 0)
		injection->section_place = area + RSEQ_SECTION_OFFSET;
}

/* The stack is saved because a small one, such as Go's, may have another right below it. */
bool injection_secure(struct injection *injection, int memory, uint64_t way_back)
{
	if (pread(memory, injection->stack, sizeof(injection->stack), borrowed_stack(injection)) !=
	    sizeof(injection->stack))
		return false;
	injection->memory = memory;
	injection->code.system_call = way_back;
	save_section(injection);
	if (!way_back_from_call(&injection->lent, memory, injection->mask))
		return false;
	injection->top = registers_stack(&injection->lent);
	return true;
}

uint64_t injection_put(struct injection *injection, const void *bytes, size_t size)
{
	return injection->top - size >= (uint64_t)borrowed_stack(injection) &&
			       stack_push(injection->memory, &injection->top, bytes, size) ?
		       injection->top :
		       0;
}

/* Its signals are blocked, so only SIGSTOP, a stop of its group or its death can come between. */
static bool run_to_call_stop(struct injection *injection)
{
	int status = 0;

	while (!ptrace(PTRACE_SYSCALL, injection->thread, 0, (long)injection->kept_signal) &&
	       waitpid(injection->thread, &status, __WALL) > 0) {
		injection->kept_signal = 0;
		if (!WIFSTOPPED(status) || (status >> 16 && status >> 16 != PTRACE_EVENT_STOP)) {
			injection->status = status;
			break;
		}
		if (WSTOPSIG(status) == STOP_SYSCALL)
			return true;
		injection->was_stopped |= WSTOPSIG(status) != SIGTRAP;
	}
	injection->is_gone = true;
	return false;
}

int64_t injection_call(struct injection *injection, const struct injected_call *call)
{
	struct registers after;
	int64_t result;

	if (injection->is_gone ||
	    !tracee_set_call(injection->thread, injection->lent, injection->code, call))
		return -ESRCH;
	tracee_set_mask(injection->thread, UINT64_MAX);
	for (int stop = 0; stop < 2; stop++) /* the entry and the exit */
		if (!run_to_call_stop(injection))
			return -ESRCH;
	if (!registers_read(injection->thread, &after))
		return -ESRCH;
	result = call_result(&after);
	return result < -MAX_ERRNO ? (uint32_t)result : result;
}

static void stop_again(pid_t thread)
{
	struct thread_status status;

	if (thread_status_read(thread, &status))
		tgkill(status.process, thread, SIGSTOP);
}

static bool put_memory_back(const struct injection *injection)
{
	return pwrite(injection->memory, injection->stack, sizeof(injection->stack),
		      borrowed_stack(injection)) > 0 &&
	       injection->section &&
	       pwrite(injection->memory, &injection->section, sizeof(injection->section),
		      (off_t)injection->section_place) > 0;
}

/* In this order, the way back works until it is no longer needed. */
void injection_end(struct injection *injection)
{
	if (injection->is_gone)
		return;
	tracee_set_mask(injection->thread, injection->mask);
	registers_write(injection->thread, &injection->own);
	if (injection->memory >= 0)
		put_memory_back(injection);
	if (injection->was_stopped)
		stop_again(injection->thread);
}

bool tracee_call(pid_t thread, struct vdso_code vdso_code, const struct injected_call *calls,
		 size_t count, int kept_signal, int *status)
{
	struct injection injection;
	bool done = true;

	if (!injection_begin(&injection, thread, vdso_code))
		return false;
	injection.kept_signal = kept_signal;
	for (size_t i = 0; done && i < count; i++)
		done = !injection_call(&injection, &calls[i]);
	injection_end(&injection);
	if (injection.status != -1)
		*status = injection.status;
	return done;
}

bool tracee_advise(pid_t thread, struct vdso_code vdso_code, const GArray *addresses, uint64_t size,
		   int advice, int *status)
{
	g_autofree struct injected_call *calls = g_new(struct injected_call, addresses->len);

	for (guint i = 0; i < addresses->len; i++)
		calls[i] = (struct injected_call){ CALL_MADVISE,
						   { g_array_index(addresses, uint64_t, i), size,
						     (uint64_t)advice } };
	return tracee_call(thread, vdso_code, calls, addresses->len, 0, status);
}
