/* SPDX-License-Identifier: MIT */
#include "arch/registers.h"

#include <glib.h>
#include <stddef.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <unistd.h>

#define I386_CODE_SEGMENT 0x23
#define TRAP_BYTES 1
#define RED_ZONE_BYTES 128
#define SCRATCH_BYTES 64

#ifdef __x86_64__

G_STATIC_ASSERT(sizeof(struct registers) == sizeof(struct user_regs_struct));
G_STATIC_ASSERT(offsetof(struct registers, rip) == offsetof(struct user_regs_struct, rip));

const bool arch_can_trace = true;

bool registers_read(pid_t thread, struct registers *registers)
{
	return !ptrace(PTRACE_GETREGS, thread, 0, registers);
}

bool registers_write(pid_t thread, const struct registers *registers)
{
	return !ptrace(PTRACE_SETREGS, thread, 0, registers);
}

bool registers_jump(pid_t thread, uint64_t instruction)
{
	return !ptrace(PTRACE_POKEUSER, thread, offsetof(struct registers, rip), instruction);
}

#else

const bool arch_can_trace = false;

bool registers_read(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED struct registers *registers)
{
	return false;
}

bool registers_write(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED const struct registers *registers)
{
	return false;
}

bool registers_jump(G_GNUC_UNUSED pid_t thread, G_GNUC_UNUSED uint64_t instruction)
{
	return false;
}

#endif

bool registers_are_32_bit(const struct registers *registers)
{
	return registers->cs == I386_CODE_SEGMENT;
}

size_t registers_word_bytes(const struct registers *registers)
{
	return registers_are_32_bit(registers) ? 4 : 8;
}

uint64_t registers_instruction(const struct registers *registers)
{
	return registers->rip;
}

uint64_t registers_stack(const struct registers *registers)
{
	return registers->rsp;
}

uint64_t registers_trap_address(const struct registers *registers)
{
	return registers->rip - TRAP_BYTES;
}

uint64_t registers_scratch_address(const struct registers *registers)
{
	return (registers->rsp - RED_ZONE_BYTES - SCRATCH_BYTES) & -UINT64_C(16);
}

uint64_t registers_return_address(const struct registers *registers, int memory)
{
	uint64_t address = 0;
	ssize_t done =
		pread(memory, &address, registers_word_bytes(registers), (off_t)registers->rsp);

	return done > 0 ? address : 0;
}

bool registers_equal(const struct registers *a, const struct registers *b)
{
	return a->rip == b->rip && a->rsp == b->rsp &&
	       !memcmp(a, b, offsetof(struct registers, orig_rax));
}
