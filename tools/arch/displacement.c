/* SPDX-License-Identifier: MIT */
#include "arch/displacement.h"

#include <glib.h>

#include "plan-format.h"

#define MAX_DISPLACED_BYTES 96 /* so that a short branch can still reach past them */
#define SHORT_REACH 130
#define FLAGS_LOOKAHEAD 16

/* Returns 0 if the function is too short, or is no code. */
static uint64_t end_of_room(const struct code *code, uint64_t start, uint8_t room,
			    uint64_t function_end)
{
	const uint64_t code_end = code->address + code->size;
	struct instruction instruction = { .address = start };
	uint64_t end;

	while (instruction_end(&instruction) < start + room && instruction_goes_on(&instruction))
		if (!instruction_decode(code, instruction_end(&instruction), &instruction) ||
		    instruction_end(&instruction) > function_end)
			return 0;
	end = instruction_end(&instruction);
	while (instruction_end(&instruction) < MIN(start + room, code_end))
		if (!instruction_decode(code, instruction_end(&instruction), &instruction) ||
		    !instruction.is_padding)
			return 0;
	return start + room <= code_end + code->slack ? end : 0;
}

static uint64_t end_of_loops(const struct code *code, uint64_t entry, uint64_t end,
			     uint64_t function_end)
{
	struct instruction instruction;

	for (uint64_t at = end;
	     at < function_end && at < end + SHORT_REACH && end - entry <= MAX_DISPLACED_BYTES;
	     at = instruction_end(&instruction)) {
		if (!instruction_decode(code, at, &instruction))
			return 0;
		if (instruction.is_direct && instruction.flow != FLOW_CALL &&
		    instruction.target - entry < end - entry)
			end = instruction_end(&instruction);
	}
	return end;
}

/* By the ABI they are dead at a call or a return too, but not all code keeps to that. */
static bool flags_are_dead(const struct code *code, uint64_t next)
{
	struct instruction instruction;

	for (int i = 0; i < FLAGS_LOOKAHEAD; i++) {
		if (!instruction_decode(code, next, &instruction) || instruction.reads_flags ||
		    instruction.is_fixed)
			return false;
		if (instruction.sets_all_flags)
			return true;
		if (instruction.flow == FLOW_BRANCH ||
		    (instruction.flow != FLOW_ON && !instruction.is_direct))
			return false;
		next = instruction.is_direct ? instruction.target : instruction_end(&instruction);
	}
	return false;
}

/* A call returns to the original code, so it must be the last, and end past the jump. */
static bool can_move(const struct code *code, struct displacement *displacement)
{
	struct instruction instruction;

	for (uint64_t at = displacement->start; at < displacement->end;
	     at = instruction_end(&instruction)) {
		if (displacement->has_call || !instruction_decode(code, at, &instruction) ||
		    instruction.is_fixed)
			return false;
		displacement->has_call = instruction.flow == FLOW_CALL;
		displacement->may_fault |= instruction.may_fault;
	}
	return true;
}

uint64_t displacement_head_bytes(const struct code *code, uint64_t entry)
{
	struct instruction first;

	return instruction_decode(code, entry, &first) && first.stays_first ?
		       first.length + JUMP_BYTES :
		       JUMP_BYTES;
}

bool displacement_find(const struct code *code, uint64_t entry, uint64_t size, uint8_t room,
		       bool takes_loops, struct displacement *displacement)
{
	uint64_t start = entry + displacement_head_bytes(code, entry) - JUMP_BYTES;
	uint64_t end = end_of_room(code, start, room, entry + size);

	if (end && takes_loops)
		end = end_of_loops(code, entry, end, entry + size);
	*displacement = (struct displacement){ start, end,   room,
					       false, false, flags_are_dead(code, start) };
	return end && end - entry <= MAX_DISPLACED_BYTES && can_move(code, displacement);
}

struct displacement displacement_none(const struct code *code, uint64_t entry)
{
	return (struct displacement){ entry, entry, 0, false, false, flags_are_dead(code, entry) };
}
