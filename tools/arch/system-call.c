/* SPDX-License-Identifier: MIT */
#include "arch/system-call.h"

#include <glib.h>
#include <stddef.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/audit.h>
#include <linux/net.h>

#define VDSO_BYTES 8192
#define SYSCALL_INSTRUCTION "\x0f\x05"
#define INT_80_INSTRUCTION "\xcd\x80"
#define CALL_INSTRUCTION_BYTES 2
#define RETURN_INSTRUCTION 0xc3
#define NO_NUMBER INT32_MAX
#define MMAP_OFFSET 5 /* which i386 counts in pages */
#define I386_PAGE_BYTES 4096

/* The kernel's own error numbers, which a program never sees. */
enum { FIRST_RESTART = 512, RESTART_BY_BLOCK = 516 };

#ifdef __x86_64__
#define X86_64(name) SYS_##name
#else
#define X86_64(name) 0
#endif

/* The tables have x86-64, and then i386. */
static const uint64_t numbers[CALL_KINDS][2] = {
	[CALL_CLONE] = { X86_64(clone), 120 },
	[CALL_CLONE3] = { X86_64(clone3), 435 },
	[CALL_CLOSE] = { X86_64(close), 6 },
	[CALL_EPOLL_PWAIT] = { X86_64(epoll_pwait), 319 },
	[CALL_EPOLL_PWAIT2] = { X86_64(epoll_pwait2), 441 },
	[CALL_EPOLL_WAIT] = { X86_64(epoll_wait), 256 },
	[CALL_EXECVE] = { X86_64(execve), 11 },
	[CALL_EXECVEAT] = { X86_64(execveat), 358 },
	[CALL_EXIT_GROUP] = { X86_64(exit_group), 252 },
	[CALL_FCNTL] = { X86_64(fcntl), 221 },
	[CALL_GETRANDOM] = { X86_64(getrandom), 355 },
	[CALL_IO_GETEVENTS] = { X86_64(io_getevents), 247 },
	[CALL_IO_PGETEVENTS] = { X86_64(io_pgetevents), 416 },
	[CALL_IO_URING_ENTER] = { X86_64(io_uring_enter), 426 },
	[CALL_IPC] = { NO_NUMBER, 117 },
	[CALL_MADVISE] = { X86_64(madvise), 219 },
	[CALL_MEMFD_CREATE] = { X86_64(memfd_create), 356 },
	[CALL_MMAP] = { X86_64(mmap), 192 },
	[CALL_MREMAP] = { X86_64(mremap), 163 },
	[CALL_MUNMAP] = { X86_64(munmap), 91 },
	[CALL_RECVFROM] = { X86_64(recvfrom), 371 },
	[CALL_RECVMSG] = { X86_64(recvmsg), 372 },
	[CALL_RESTART] = { X86_64(restart_syscall), 0 },
	[CALL_SEMTIMEDOP] = { X86_64(semtimedop), 420 },
	[CALL_SENDFILE] = { X86_64(sendfile), 239 },
	[CALL_SENDFILE_32] = { NO_NUMBER, 187 },
	[CALL_SENDMSG] = { X86_64(sendmsg), 370 },
	[CALL_SENDTO] = { X86_64(sendto), 369 },
	[CALL_SIGACTION] = { X86_64(rt_sigaction), 174 },
	[CALL_SIGPROCMASK] = { X86_64(rt_sigprocmask), 175 },
	[CALL_SIGTIMEDWAIT] = { X86_64(rt_sigtimedwait), 421 },
	[CALL_SIGTIMEDWAIT_TIME32] = { NO_NUMBER, 177 },
	[CALL_SOCKETCALL] = { NO_NUMBER, 102 },
	[CALL_VFORK] = { X86_64(vfork), 190 },
	[CALL_WRITE] = { X86_64(write), 4 },
	[CALL_WRITEV] = { X86_64(writev), 146 },
};

#define AT(name) offsetof(struct registers, name)

static const size_t argument_offsets[2][CALL_ARGUMENTS] = {
	{ AT(rdi), AT(rsi), AT(rdx), AT(r10), AT(r8), AT(r9) },
	{ AT(rbx), AT(rcx), AT(rdx), AT(rsi), AT(rdi), AT(rbp) },
};

bool call_is_32_bit(uint32_t audit_arch)
{
	return audit_arch == AUDIT_ARCH_I386;
}

enum call call_by_number(uint64_t number, bool is_32_bit)
{
	for (enum call call = CALL_OTHER + 1; call < CALL_KINDS; call++)
		if (numbers[call][is_32_bit] == number)
			return call;
	return CALL_OTHER;
}

uint64_t call_number(enum call call, bool is_32_bit)
{
	return numbers[call][is_32_bit];
}

bool call_is_in_progress(const struct registers *registers)
{
	return (int32_t)registers->orig_rax >= 0;
}

enum call call_of(const struct registers *registers)
{
	return call_by_number(registers->orig_rax, registers_are_32_bit(registers));
}

uint64_t call_argument(const struct registers *registers, int index)
{
	bool is_32_bit = registers_are_32_bit(registers);
	uint64_t value = G_STRUCT_MEMBER(uint64_t, registers, argument_offsets[is_32_bit][index]);

	return is_32_bit ? (uint32_t)value : value;
}

static void set_argument(struct registers *registers, bool is_32_bit, int index, uint64_t value)
{
	G_STRUCT_MEMBER(uint64_t, registers, argument_offsets[is_32_bit][index]) = value;
}

void call_set_argument(struct registers *registers, int index, uint64_t value)
{
	set_argument(registers, registers_are_32_bit(registers), index, value);
}

int64_t call_result(const struct registers *registers)
{
	return registers_are_32_bit(registers) ? (int32_t)registers->rax : (int64_t)registers->rax;
}

void call_set_result(struct registers *registers, int64_t result)
{
	registers->rax = (uint64_t)result;
}

void call_unwrap(struct registers *registers, int memory)
{
	static const struct {
		enum call call;
		size_t count;
	} transfers[] = {
		[SYS_SEND] = { CALL_SENDTO, 4 },     [SYS_RECV] = { CALL_RECVFROM, 4 },
		[SYS_SENDTO] = { CALL_SENDTO, 6 },   [SYS_RECVFROM] = { CALL_RECVFROM, 6 },
		[SYS_SENDMSG] = { CALL_SENDMSG, 3 }, [SYS_RECVMSG] = { CALL_RECVMSG, 3 }
	};
	const uint64_t kind =
		call_of(registers) == CALL_SOCKETCALL ? call_argument(registers, 0) : 0;
	uint32_t arguments[CALL_ARGUMENTS] = { 0 };

	if (kind >= G_N_ELEMENTS(transfers) || !transfers[kind].call ||
	    pread(memory, arguments, transfers[kind].count * sizeof(*arguments),
		  (off_t)call_argument(registers, 1)) <= 0)
		return;
	registers->orig_rax = numbers[transfers[kind].call][true];
	for (int i = 0; i < CALL_ARGUMENTS; i++)
		call_set_argument(registers, i, arguments[i]);
}

void call_rewind(struct registers *registers)
{
	int64_t cause = call_is_in_progress(registers) ? -call_result(registers) : 0;

	if (cause < FIRST_RESTART || cause > RESTART_BY_BLOCK)
		return;
	registers->rax = cause == RESTART_BY_BLOCK ?
				 numbers[CALL_RESTART][registers_are_32_bit(registers)] :
				 registers->orig_rax;
	registers->rip -= CALL_INSTRUCTION_BYTES;
	registers->orig_rax = UINT64_MAX;
}

struct vdso_code vdso_code_find(int memory, bool is_32_bit, uint64_t vdso)
{
	uint8_t code[VDSO_BYTES];
	ssize_t done = pread(memory, code, sizeof(code), (off_t)vdso);
	size_t size = (size_t)MAX(done, 0);
	const uint8_t *call =
		memmem(code, size, is_32_bit ? INT_80_INSTRUCTION : SYSCALL_INSTRUCTION,
		       CALL_INSTRUCTION_BYTES);
	const uint8_t *ret = memchr(code, RETURN_INSTRUCTION, size);

	return (struct vdso_code){ is_32_bit, call ? vdso + (uint64_t)(call - code) : 0,
				   ret ? vdso + (uint64_t)(ret - code) : 0 };
}

void call_prepare(struct registers *registers, struct vdso_code code,
		  const struct injected_call *call)
{
	registers->rip = code.system_call;
	registers->rax = numbers[call->call][code.is_32_bit];
	registers->orig_rax = UINT64_MAX; /* nothing to restart */
	for (int i = 0; i < CALL_ARGUMENTS; i++)
		set_argument(registers, code.is_32_bit, i, call->arguments[i]);
	if (code.is_32_bit && call->call == CALL_MMAP)
		set_argument(registers, true, MMAP_OFFSET,
			     call->arguments[MMAP_OFFSET] / I386_PAGE_BYTES);
}
