/* SPDX-License-Identifier: MIT */
#include "process/tracee.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stddef.h>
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

bool tracee_get_mask(pid_t thread, uint64_t *mask)
{
	return !ptrace(PTRACE_GETSIGMASK, thread, sizeof(*mask), mask);
}

void tracee_set_mask(pid_t thread, uint64_t mask)
{
	ptrace(PTRACE_SETSIGMASK, thread, sizeof(mask), &mask);
}

bool tracee_advise(pid_t thread, struct vdso_code vdso_code, const GArray *addresses, uint64_t size,
		   int advice, int *status)
{
	g_autofree struct injected_call *calls = g_new(struct injected_call, addresses->len);

	for (guint i = 0; i < addresses->len; i++)
		calls[i] = (struct injected_call){ CALL_ADVISE,
						   { g_array_index(addresses, uint64_t, i), size,
						     (uint64_t)advice } };
	return tracee_call(thread, vdso_code, calls, addresses->len, 0, status);
}

#ifdef __x86_64__

const bool tracee_supported = true;

/* For x86-64 and for i386. */
static const uint64_t call_numbers[][2] = {
	[CALL_EXEC] = { SYS_execve, 11 },
	[CALL_EXEC_AT] = { SYS_execveat, 358 },
	[CALL_MAP] = { SYS_mmap, 192 },
	[CALL_UNMAP] = { SYS_munmap, 91 },
	[CALL_EXIT_GROUP] = { SYS_exit_group, 252 },
	[CALL_CLONE] = { SYS_clone, 120 },
	[CALL_CLONE3] = { SYS_clone3, 435 },
	[CALL_VFORK] = { SYS_vfork, 190 },
	[CALL_ADVISE] = { SYS_madvise, 219 },
	[CALL_SIGACTION] = { SYS_rt_sigaction, 174 },
};

static enum call call_of(uint64_t number, bool is_32_bit)
{
	for (enum call call = CALL_OTHER + 1; call < G_N_ELEMENTS(call_numbers); call++)
		if (call_numbers[call][is_32_bit] == number)
			return call;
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

bool tracee_position(pid_t thread, struct position *position)
{
	struct user_regs_struct registers;

	if (ptrace(PTRACE_GETREGS, thread, 0, &registers))
		return false;
	*position = (struct position){ .instruction = registers.rip,
				       .stack = registers.rsp,
				       .is_32_bit = registers.cs == I386_CODE_SEGMENT };
	G_STATIC_ASSERT(sizeof(position->registers) == offsetof(struct user_regs_struct, orig_rax));
	memcpy(position->registers, &registers, sizeof(position->registers));
	return true;
}

bool tracee_jump(pid_t thread, uint64_t instruction)
{
	return !ptrace(PTRACE_POKEUSER, thread, offsetof(struct user_regs_struct, rip),
		       instruction);
}

uint64_t tracee_clone_flags(pid_t thread, int memory)
{
	struct user_regs_struct registers;
	uint64_t argument, flags;
	bool is_32_bit;

	if (ptrace(PTRACE_GETREGS, thread, 0, &registers))
		return 0;
	is_32_bit = registers.cs == I386_CODE_SEGMENT;
	argument = is_32_bit ? (uint32_t)registers.rbx : registers.rdi;
	switch (call_of(registers.orig_rax, is_32_bit)) {
	case CALL_CLONE:
		return (uint32_t)argument;
	case CALL_CLONE3:
		return pread(memory, &flags, sizeof(flags), (off_t)argument) > 0 ? flags : 0;
	case CALL_VFORK:
		return CLONE_VM | CLONE_VFORK;
	default:
		return 0;
	}
}

/* The vDSO has both, so no code of the program need be changed. */
struct vdso_code tracee_find_vdso_code(int memory, bool is_32_bit, uint64_t vdso)
{
	uint8_t code[2 * PAGE];
	ssize_t done = pread(memory, code, sizeof(code), (off_t)vdso);
	size_t size = (size_t)MAX(done, 0);
	const uint8_t *call = memmem(code, size, is_32_bit ? "\xcd\x80" : "\x0f\x05", 2);
	const uint8_t *ret = memchr(code, 0xc3, size);

	return (struct vdso_code){ is_32_bit, call ? vdso + (uint64_t)(call - code) : 0,
				   ret ? vdso + (uint64_t)(ret - code) : 0 };
}

static bool set_call(pid_t thread, struct user_regs_struct registers, struct vdso_code vdso_code,
		     const struct injected_call *call)
{
	const uint64_t *arguments = call->arguments;

	registers.rip = vdso_code.system_call;
	registers.rax = call_numbers[call->call][vdso_code.is_32_bit];
	registers.orig_rax = UINT64_MAX; /* nothing to restart */
	registers.rdi = registers.rbx = arguments[0];
	registers.rcx = arguments[1];
	registers.rdx = arguments[2];
	registers.r10 = arguments[3];
	registers.rsi = arguments[vdso_code.is_32_bit ? 3 : 1];
	return vdso_code.system_call && !ptrace(PTRACE_SETREGS, thread, 0, &registers);
}

bool tracee_divert(pid_t thread, struct vdso_code vdso_code, const struct injected_call *call)
{
	struct user_regs_struct registers;

	return !ptrace(PTRACE_GETREGS, thread, 0, &registers) &&
	       set_call(thread, registers, vdso_code, call);
}

struct injection {
	pid_t thread;
	int *status;
	int kept_signal; /* the kernel queues one again if it finds it blocked */
	bool was_stopped; /* by a signal, which is owed to it */
	bool is_gone;
};

/* Its signals are blocked, so only SIGSTOP, a stop of its group or its death can come between. */
static bool run_to_call_stop(struct injection *injection)
{
	int status = 0;

	while (!ptrace(PTRACE_SYSCALL, injection->thread, 0, (long)injection->kept_signal) &&
	       waitpid(injection->thread, &status, __WALL) > 0) {
		injection->kept_signal = 0;
		if (!WIFSTOPPED(status) || (status >> 16 && status >> 16 != PTRACE_EVENT_STOP)) {
			*injection->status = status;
			break;
		}
		if (WSTOPSIG(status) == STOP_SYSCALL)
			return true;
		injection->was_stopped |= WSTOPSIG(status) != SIGTRAP;
	}
	injection->is_gone = true;
	return false;
}

static bool make_call(struct injection *injection, struct user_regs_struct registers,
		      struct vdso_code vdso_code, const struct injected_call *call)
{
	if (!set_call(injection->thread, registers, vdso_code, call))
		return false;
	for (int stop = 0; stop < 2; stop++) /* the entry and the exit */
		if (!run_to_call_stop(injection))
			return false;
	return !ptrace(PTRACE_GETREGS, injection->thread, 0, &registers) && !registers.rax;
}

bool tracee_call(pid_t thread, struct vdso_code vdso_code, const struct injected_call *calls,
		 size_t count, int kept_signal, int *status)
{
	struct injection injection = { thread, status, kept_signal, false, false };
	struct user_regs_struct saved;
	bool done = true;
	uint64_t mask;

	if (!vdso_code.system_call || ptrace(PTRACE_GETREGS, thread, 0, &saved) ||
	    !tracee_get_mask(thread, &mask))
		return false;
	tracee_set_mask(thread, UINT64_MAX);
	for (size_t i = 0; done && i < count; i++)
		done = make_call(&injection, saved, vdso_code, &calls[i]);
	if (injection.is_gone)
		return false;
	ptrace(PTRACE_SETREGS, thread, 0, &saved);
	tracee_set_mask(thread, mask);
	if (injection.was_stopped)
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

bool tracee_position(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED struct position *position)
{
	return false;
}

bool tracee_jump(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED uint64_t instruction)
{
	return false;
}

uint64_t tracee_clone_flags(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED int memory)
{
	return 0;
}

struct vdso_code tracee_find_vdso_code(G_GNUC_UNUSED int memory, bool is_32_bit,
				       G_GNUC_UNUSED uint64_t vdso)
{
	return (struct vdso_code){ is_32_bit, 0, 0 };
}

bool tracee_divert(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED struct vdso_code vdso_code,
		   G_GNUC_UNUSED const struct injected_call *call)
{
	return false;
}

bool tracee_call(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED struct vdso_code vdso_code,
		 G_GNUC_UNUSED const struct injected_call *calls, G_GNUC_UNUSED size_t count,
		 G_GNUC_UNUSED int kept_signal, G_GNUC_UNUSED int *status)
{
	return false;
}

#endif
