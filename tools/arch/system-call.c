/* SPDX-License-Identifier: MIT */
#include "arch/system-call.h"

#include <glib.h>
#include <stddef.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/audit.h>

#define VDSO_BYTES 8192
#define SYSCALL_INSTRUCTION "\x0f\x05"
#define INT_80_INSTRUCTION "\xcd\x80"
#define RETURN_INSTRUCTION 0xc3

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
	[CALL_GETRANDOM] = { X86_64(getrandom), 355 },
	[CALL_MADVISE] = { X86_64(madvise), 219 },
	[CALL_MMAP] = { X86_64(mmap), 192 },
	[CALL_MUNMAP] = { X86_64(munmap), 91 },
	[CALL_SEMTIMEDOP] = { X86_64(semtimedop), 420 },
	[CALL_SENDTO] = { X86_64(sendto), 369 },
	[CALL_SIGACTION] = { X86_64(rt_sigaction), 174 },
	[CALL_SIGTIMEDWAIT] = { X86_64(rt_sigtimedwait), 421 },
	[CALL_VFORK] = { X86_64(vfork), 190 },
	[CALL_WRITE] = { X86_64(write), 4 },
};

#define AT(name) offsetof(struct registers, name)

static const size_t argument_offsets[2][CALL_ARGUMENTS] = {
	{ AT(rdi), AT(rsi), AT(rdx), AT(r10) },
	{ AT(rbx), AT(rcx), AT(rdx), AT(rsi) },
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

struct vdso_code vdso_code_find(int memory, bool is_32_bit, uint64_t vdso)
{
	uint8_t code[VDSO_BYTES];
	ssize_t done = pread(memory, code, sizeof(code), (off_t)vdso);
	size_t size = (size_t)MAX(done, 0);
	const uint8_t *call =
		memmem(code, size, is_32_bit ? INT_80_INSTRUCTION : SYSCALL_INSTRUCTION, 2);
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
}
