/* SPDX-License-Identifier: MIT */
#include "trace/tracee.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <unistd.h>

#include <linux/audit.h>

#define PAGE 4096

/* Stops at the first page that cannot be read. */
static size_t read_memory(pid_t thread, uint64_t address, void *buffer, size_t size)
{
	size_t first = MIN(size, PAGE - address % PAGE);
	const struct iovec local = { buffer, size };
	const struct iovec remote[] = { { (void *)(uintptr_t)address, first },
					{ (void *)(uintptr_t)(address + first), size - first } };
	ssize_t done = process_vm_readv(thread, &local, 1, remote, G_N_ELEMENTS(remote), 0);

	return done > 0 ? (size_t)done : 0;
}

char *tracee_read_path(pid_t thread, uint64_t address)
{
	char path[PATH_MAX];

	return memchr(path, 0, read_memory(thread, address, path, sizeof(path))) ? g_strdup(path) :
										   NULL;
}

#ifdef __x86_64__

#define I386_MADVISE 219
#define RESTART_UNLESS_HANDLED 514 /* the kernel's ERESTARTNOHAND */

const bool tracee_supported = true;

static enum call call_of(uint64_t number, bool is_32_bit)
{
	static const struct {
		enum call call;
		uint64_t numbers[2]; /* for x86-64 and for i386 */
	} calls[] = { { CALL_EXEC, { SYS_execve, 11 } },
		      { CALL_EXEC_AT, { SYS_execveat, 358 } },
		      { CALL_MAP, { SYS_mmap, 192 } },
		      { CALL_UNMAP, { SYS_munmap, 91 } },
		      { CALL_EXIT_GROUP, { SYS_exit_group, 252 } } };

	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
		if (calls[i].numbers[is_32_bit] == number)
			return calls[i].call;
	return CALL_OTHER;
}

bool tracee_call_stop(pid_t thread, struct call_stop *stop)
{
	struct __ptrace_syscall_info info = { 0 };

	if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(info), &info) < 0)
		return false;
	*stop = (struct call_stop){ .is_entry = info.op == PTRACE_SYSCALL_INFO_ENTRY,
				    .is_32_bit = info.arch == AUDIT_ARCH_I386 };
	if (stop->is_entry) {
		stop->call = call_of(info.entry.nr, stop->is_32_bit);
		memcpy(stop->arguments, info.entry.args, sizeof(stop->arguments));
	} else {
		stop->failed = info.exit.is_error;
	}
	return true;
}

void tracee_hide_interruption(pid_t thread)
{
	struct user_regs_struct registers;

	if (ptrace(PTRACE_GETREGS, thread, 0, &registers) || (int32_t)registers.orig_rax < 0 ||
	    registers.orig_rax == SYS_close || (int32_t)registers.rax != -EINTR)
		return;
	registers.rax = (uint64_t)-RESTART_UNLESS_HANDLED;
	ptrace(PTRACE_SETREGS, thread, 0, &registers);
}

/* The vDSO has an instruction for system calls, so no code of the program need be changed. */
static uint64_t find_instruction(pid_t thread, bool is_32_bit, uint64_t vdso)
{
	uint8_t code[2 * PAGE];
	const uint8_t *found = memmem(code, read_memory(thread, vdso, code, sizeof(code)),
				      is_32_bit ? "\xcd\x80" : "\x0f\x05", 2);

	return found ? vdso + (uint64_t)(found - code) : 0;
}

struct borrowing {
	pid_t thread;
	int *status;
	bool was_stopped; /* by a signal, which is owed to it */
	bool is_gone;
};

/* Its signals are blocked, so only SIGSTOP, a stop of its group or its death can come between. */
static bool run_to_call_stop(struct borrowing *borrowing)
{
	int status = 0;

	while (!ptrace(PTRACE_SYSCALL, borrowing->thread, 0, 0) &&
	       waitpid(borrowing->thread, &status, __WALL) > 0) {
		if (!WIFSTOPPED(status) || (status >> 16 && status >> 16 != PTRACE_EVENT_STOP)) {
			*borrowing->status = status;
			break;
		}
		if (WSTOPSIG(status) == STOP_SYSCALL)
			return true;
		borrowing->was_stopped = WSTOPSIG(status) != SIGTRAP;
	}
	borrowing->is_gone = true;
	return false;
}

static bool advise(struct borrowing *borrowing, struct user_regs_struct registers, bool is_32_bit,
		   uint64_t page, int advice)
{
	registers.rax = is_32_bit ? I386_MADVISE : SYS_madvise;
	registers.orig_rax = UINT64_MAX; /* nothing to restart */
	registers.rdi = registers.rbx = page;
	registers.rsi = registers.rcx = PAGE;
	registers.rdx = (uint64_t)advice;
	if (ptrace(PTRACE_SETREGS, borrowing->thread, 0, &registers))
		return false;
	for (int stop = 0; stop < 2; stop++) /* the entry and the exit */
		if (!run_to_call_stop(borrowing))
			return false;
	return !ptrace(PTRACE_GETREGS, borrowing->thread, 0, &registers) && !registers.rax;
}

bool tracee_advise(pid_t thread, bool is_32_bit, uint64_t vdso, const GArray *pages, int advice,
		   int *status)
{
	struct borrowing borrowing = { thread, status, false, false };
	struct user_regs_struct saved, registers;
	uint64_t mask, all = UINT64_MAX;
	bool done = true;

	if (ptrace(PTRACE_GETREGS, thread, 0, &saved) ||
	    ptrace(PTRACE_GETSIGMASK, thread, sizeof(mask), &mask))
		return false;
	registers = saved;
	registers.rip = find_instruction(thread, is_32_bit, vdso);
	if (!registers.rip || ptrace(PTRACE_SETSIGMASK, thread, sizeof(all), &all))
		return false;
	for (guint i = 0; done && i < pages->len; i++)
		done = advise(&borrowing, registers, is_32_bit, g_array_index(pages, uint64_t, i),
			      advice);
	if (borrowing.is_gone)
		return false;
	ptrace(PTRACE_SETREGS, thread, 0, &saved);
	ptrace(PTRACE_SETSIGMASK, thread, sizeof(mask), &mask);
	if (borrowing.was_stopped)
		syscall(SYS_tkill, thread, SIGSTOP);
	return done;
}

#else

const bool tracee_supported = false;

bool tracee_call_stop(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED struct call_stop *stop)
{
	return false;
}

void tracee_hide_interruption(G_GNUC_UNUSED pid_t thread)
{
}

bool tracee_advise(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED bool is_32_bit,
		   G_GNUC_UNUSED uint64_t vdso, G_GNUC_UNUSED const GArray *pages,
		   G_GNUC_UNUSED int advice, G_GNUC_UNUSED int *status)
{
	return false;
}

#endif
