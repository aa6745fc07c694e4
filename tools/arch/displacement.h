/* SPDX-License-Identifier: MIT */
/* Which of a function's first instructions must move to make room for a jump. */
#pragma once

#include "arch/instruction.h"

struct displacement {
	uint64_t
		start; /* where the jump goes: the entry, or past an instruction that stays first */
	uint64_t end; /* of the instructions, which may be fewer bytes than the jump */
	uint8_t room; /* the bytes of that jump */
	bool has_call; /* as its last instruction */
	bool may_fault;
	bool flags_are_dead; /* at the start */
};

/*
 * With `takes_loops`, a loop that goes back to those instructions moves whole. The
 * caller must still make sure that nothing else leads into the displaced bytes.
 */
bool displacement_find(const struct code *code, uint64_t entry, uint64_t size, uint8_t room,
		       bool takes_loops, struct displacement *displacement);

/* One that moves nothing, for a stub that comes before the function. */
struct displacement displacement_none(const struct code *code, uint64_t entry);

/* How many bytes, from a function's entry, its jump would reach over. */
uint64_t displacement_head_bytes(const struct code *code, uint64_t entry);
