/* SPDX-License-Identifier: MIT */
#include "process/tracee.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/file.h"
#include "process/process-info.h"

#define PAGE 4096
#define OPTIONS                                                                                   \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
	 PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACEVFORKDONE)

bool tracee_seize(pid_t thread)
{
	return !ptrace(PTRACE_SEIZE, thread, 0, (long)OPTIONS);
}

bool tracee_interrupt(pid_t thread)
{
	return !ptrace(PTRACE_INTERRUPT, thread, 0, 0);
}

bool tracee_suspend_seccomp(pid_t thread, bool is_on)
{
	return !ptrace(PTRACE_SETOPTIONS, thread, 0,
		       (long)(OPTIONS | (is_on ? PTRACE_O_SUSPEND_SECCOMP : 0)));
}

unsigned long tracee_event_message(pid_t thread)
{
	unsigned long message = 0;

	ptrace(PTRACE_GETEVENTMSG, thread, 0, &message);
	return message;
}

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

bool tracee_call_stop(pid_t thread, struct call_stop *stop)
{
	struct __ptrace_syscall_info info = { 0 };

	if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(info), &info) < 0)
		return false;
	*stop = (struct call_stop){ .is_entry = info.op == PTRACE_SYSCALL_INFO_ENTRY,
				    .is_32_bit = call_is_32_bit(info.arch) };
	if (stop->is_entry) {
		stop->call = call_by_number(info.entry.nr, stop->is_32_bit);
		memcpy(stop->arguments, info.entry.args, sizeof(stop->arguments));
	} else {
		stop->failed = info.exit.is_error;
	}
	return true;
}

void tracee_hide_interruption(pid_t thread)
{
	struct registers registers;

	if (!registers_read(thread, &registers) || !call_is_in_progress(&registers) ||
	    call_of(&registers) == CALL_CLOSE || call_result(&registers) != -EINTR)
		return;
	call_set_result(&registers, -RESTART_UNLESS_HANDLED);
	registers_write(thread, &registers);
}

uint64_t tracee_clone_flags(pid_t thread, int memory)
{
	struct registers registers;
	uint64_t argument, flags;

	if (!registers_read(thread, &registers))
		return 0;
	argument = call_argument(&registers, 0);
	switch (call_of(&registers)) {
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

bool tracee_set_call(pid_t thread, struct registers registers, struct vdso_code vdso_code,
		     const struct injected_call *call)
{
	call_prepare(&registers, vdso_code, call);
	return vdso_code.system_call && registers_write(thread, &registers);
}

/* A new program's stack has the count of its arguments, those, a null, and its environment. */
bool tracee_repeat_exec(pid_t thread)
{
	g_autofree char *target = process_executable(thread);
	const char *path = target && !access(target, X_OK) ? target : "/proc/self/exe";
	g_auto(descriptor) memory = process_open_memory(thread);
	g_auto(MemoryMap) map = { 0 };
	struct registers registers;
	uint64_t word, stack, name, count = 0;

	if (!registers_read(thread, &registers) || !memory_map_read(&map, thread, NULL))
		return false;
	word = registers_word_bytes(&registers);
	stack = registers_stack(&registers);
	name = stack - strlen(path) - 1;
	return pread(memory, &count, word, (off_t)stack) > 0 &&
	       pwrite(memory, path, strlen(path) + 1, (off_t)name) > 0 &&
	       tracee_set_call(
		       thread, registers,
		       vdso_code_find(memory, registers_are_32_bit(&registers), map.vdso),
		       &(struct injected_call){
			       CALL_EXECVE, { name, stack + word, stack + (count + 2) * word } });
}
