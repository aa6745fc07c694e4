/* SPDX-License-Identifier: MIT */
/* What we need to know of an x86 instruction, to move it or to follow it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TRAP_INSTRUCTION 0xcc

/* A stretch of machine code, at its link address. */
struct code {
	uint64_t address, size;
	const uint8_t *bytes;
	bool is_32_bit;
	uint64_t slack; /* how many bytes after it are mapped, and belong to nothing */
};

enum flow {
	FLOW_ON,
	FLOW_BRANCH, /* it may go on, or jump */
	FLOW_JUMP,
	FLOW_CALL,
	FLOW_END, /* a return, or a sure fault */
};

struct instruction {
	uint64_t address;
	const uint8_t *bytes;
	uint8_t length;
	enum flow flow;

	/* An operand that counts from the instruction's end: where it leads, and where it stands.
	 */
	uint64_t target;
	uint8_t relative_at, relative_bytes; /* 0 without one */
	bool is_direct; /* control goes to the target, which is no place in memory */
	uint8_t modrm_at;

	bool is_fixed; /* it cannot do its work at another address */
	bool is_padding;
	bool stays_first; /* endbr, or the lone nop that makes a function's second byte a way in */
	bool may_fault; /* other than by overflowing the stack */
	bool reads_flags, sets_all_flags;
};

/* Fails for an address outside the code, and for bytes that are no instruction. */
bool instruction_decode(const struct code *code, uint64_t address, struct instruction *instruction);

static inline uint64_t instruction_end(const struct instruction *instruction)
{
	return instruction->address + instruction->length;
}

static inline bool instruction_goes_on(const struct instruction *instruction)
{
	return instruction->flow != FLOW_JUMP && instruction->flow != FLOW_END;
}
