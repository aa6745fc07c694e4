/* SPDX-License-Identifier: MIT */
#include "process/resumption.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <unistd.h>

void resumption_note_entry(struct resumption *resumption)
{
	if (resumption->state == RESUMPTION_NONE)
		*resumption = (struct resumption){ .began_us = g_get_monotonic_time() };
}

void resumption_clear(struct resumption *resumption)
{
	resumption->state = RESUMPTION_NONE;
	g_clear_pointer(&resumption->call, g_free);
}

#ifdef __x86_64__

#define MOST_BYTES 0x7ffff000 /* that Linux moves in one call */
#define NS_PER_S 1000000000

enum remainder { REST_OF_BUFFER, REST_OF_MS, REST_OF_TIMESPEC };

static const struct resumable {
	uint64_t numbers[2]; /* for x86-64 and for i386 */
	enum remainder remainder;
	int argument; /* the timeout, or the buffer, which its size follows */
} resumables[] = {
	{ { SYS_write, 4 }, REST_OF_BUFFER, 1 },
	{ { SYS_sendto, 369 }, REST_OF_BUFFER, 1 },
	{ { SYS_getrandom, 355 }, REST_OF_BUFFER, 0 },
	{ { SYS_epoll_wait, 256 }, REST_OF_MS, 3 },
	{ { SYS_epoll_pwait, 319 }, REST_OF_MS, 3 },
	{ { SYS_epoll_pwait2, 441 }, REST_OF_TIMESPEC, 3 },
	{ { SYS_rt_sigtimedwait, 421 }, REST_OF_TIMESPEC, 2 },
	{ { SYS_semtimedop, 420 }, REST_OF_TIMESPEC, 3 },
};

struct interrupted_call {
	struct user_regs_struct registers;
	bool is_transfer;
};

static bool is_32_bit(const struct user_regs_struct *registers)
{
	return registers->cs == I386_CODE_SEGMENT;
}

static unsigned long long *argument_of(struct user_regs_struct *registers, int index)
{
	unsigned long long *const arguments[][4] = {
		{ &registers->rdi, &registers->rsi, &registers->rdx, &registers->r10 },
		{ &registers->rbx, &registers->rcx, &registers->rdx, &registers->rsi },
	};

	return arguments[is_32_bit(registers)][index];
}

static const struct resumable *resumable_of(const struct user_regs_struct *registers)
{
	for (size_t i = 0; i < G_N_ELEMENTS(resumables); i++)
		if (resumables[i].numbers[is_32_bit(registers)] == registers->orig_rax)
			return &resumables[i];
	return NULL;
}

static bool skip_bytes(struct user_regs_struct *registers, int buffer)
{
	unsigned long long *size = argument_of(registers, buffer + 1);
	int32_t done = (int32_t)registers->rax;

	if (done <= 0 || (uint64_t)done >= MIN(*size, MOST_BYTES))
		return false;
	*argument_of(registers, buffer) += (uint64_t)done;
	*size = MIN(*size, MOST_BYTES) - (uint64_t)done;
	return true;
}

static bool shorten_ms(unsigned long long *timeout, gint64 waited_us)
{
	if ((int32_t)*timeout <= 0)
		return false;
	*timeout = (uint64_t)MAX((int32_t)*timeout - waited_us / 1000, 0);
	return true;
}

/* The program's own may be constant, so the call is given a copy in the free part of the stack. */
static bool shorten_timespec(unsigned long long *address, gint64 waited_us, int memory,
			     uint64_t stack)
{
	uint64_t copy = (stack - BELOW_RED_ZONE) & -UINT64_C(16);
	struct timespec timeout;
	int64_t left_ns;

	if (!*address ||
	    pread(memory, &timeout, sizeof(timeout), (off_t)*address) != sizeof(timeout) ||
	    timeout.tv_sec > INT32_MAX)
		return false;
	left_ns = MAX(timeout.tv_sec * NS_PER_S + timeout.tv_nsec - waited_us * 1000, 0);
	timeout = (struct timespec){ left_ns / NS_PER_S, left_ns % NS_PER_S };
	*address = copy;
	return pwrite(memory, &timeout, sizeof(timeout), (off_t)copy) == sizeof(timeout);
}

static bool ask_for_rest(struct user_regs_struct *registers, const struct resumable *call,
			 gint64 waited_us, int memory)
{
	unsigned long long *timeout = argument_of(registers, call->argument);

	if (call->remainder == REST_OF_BUFFER)
		return skip_bytes(registers, call->argument);
	if ((int32_t)registers->rax != -RESTART_UNLESS_HANDLED)
		return false;
	if (call->remainder == REST_OF_MS)
		return shorten_ms(timeout, waited_us);
	return shorten_timespec(timeout, waited_us, memory, registers->rsp);
}

void resumption_begin(struct resumption *resumption, pid_t thread, int memory)
{
	gint64 now = g_get_monotonic_time();
	struct user_regs_struct before, after;
	const struct resumable *call;

	if (ptrace(PTRACE_GETREGS, thread, 0, &before) || !(call = resumable_of(&before)))
		return;
	if (!resumption->began_us)
		resumption->began_us = now;
	after = before;
	if (!ask_for_rest(&after, call, now - resumption->began_us, memory))
		return;
	after.rax = (uint64_t)-RESTART_UNLESS_HANDLED;
	if (ptrace(PTRACE_SETREGS, thread, 0, &after))
		return;
	resumption->call = g_new(struct interrupted_call, 1);
	*resumption->call = (struct interrupted_call){ before, call->remainder == REST_OF_BUFFER };
	resumption->state = RESUMPTION_SET;
	resumption->may_recur = true;
}

/* What has been moved is the result of a transfer, whatever stopped the rest. */
static void add_result(struct interrupted_call *call, pid_t thread)
{
	struct user_regs_struct now;

	if (ptrace(PTRACE_GETREGS, thread, 0, &now))
		return;
	if (call->is_transfer)
		call->registers.rax += (uint64_t)MAX((int32_t)now.rax, 0);
	else
		call->registers.rax = now.rax;
}

void resumption_settle(struct resumption *resumption, pid_t thread, bool is_call_stop)
{
	if (resumption->state == RESUMPTION_NONE)
		return;
	if (resumption->state == RESUMPTION_SET && is_call_stop) {
		resumption->state = RESUMPTION_ENTERED;
		return;
	}
	if (resumption->state == RESUMPTION_ENTERED)
		add_result(resumption->call, thread);
	ptrace(PTRACE_SETREGS, thread, 0, &resumption->call->registers);
	resumption_clear(resumption);
}

#else

void resumption_begin(G_GNUC_UNUSED struct resumption *resumption, G_GNUC_UNUSED pid_t thread,
		      G_GNUC_UNUSED int memory)
{
}

void resumption_settle(G_GNUC_UNUSED struct resumption *resumption, G_GNUC_UNUSED pid_t thread,
		       G_GNUC_UNUSED bool is_call_stop)
{
}

#endif
