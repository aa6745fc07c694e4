/* SPDX-License-Identifier: MIT */
#include "arch/registers.h"

#include <stddef.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <unistd.h>

#define I386_CODE_SEGMENT 0x23
#define X86_64_CODE_SEGMENT 0x33
#define HANDLER_STACK_BYTES 65536 /* that signal handlers are taken to use at most */
#define TRAP_BYTES 1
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

/* In a signal's frame the code segment comes soon after the instruction. Stale frames match too. */
void registers_find_interrupted(const struct registers *registers, int memory, GArray *addresses)
{
	g_autofree uint8_t *stack = g_malloc(HANDLER_STACK_BYTES);
	const bool is_32_bit = registers_are_32_bit(registers);
	const size_t word = registers_word_bytes(registers), distance = is_32_bit ? word : 2 * word;
	const uint16_t segment = is_32_bit ? I386_CODE_SEGMENT : X86_64_CODE_SEGMENT;
	ssize_t size = pread(memory, stack, HANDLER_STACK_BYTES, (off_t)(registers->rsp & -word));

	for (size_t at = 0; (ssize_t)(at + distance + word) <= size; at += word) {
		uint64_t address = 0;

		if (memcmp(stack + at + distance, &segment, sizeof(segment)) != 0)
			continue;
		memcpy(&address, stack + at, word);
		g_array_append_val(addresses, address);
	}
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
