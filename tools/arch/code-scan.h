/* SPDX-License-Identifier: MIT */
/*
 * Finds every place where machine code may refer to an address, ten times as fast as
 * decoding it would. Some are false: bytes inside another instruction.
 */
#pragma once

#include "arch/instruction.h"

enum mention_kind { MENTION_CALL, MENTION_JUMP, MENTION_SHORT_JUMP, MENTION_ADDRESS };

struct mention {
	uint64_t field; /* the address of the operand's own bytes */
	uint64_t target;
	enum mention_kind kind;
};

struct code_scan {
	uint64_t absolute_start, absolute_size; /* the addresses that code may hold whole */
	uint64_t offset_table; /* that i386 code counts from, or 0 */
	void (*on_mention)(struct code_scan *scan, struct mention mention);
};

/* By rising field. */
void code_scan_run(struct code_scan *scan, const struct code *code);
