/* SPDX-License-Identifier: MIT */
/*
 * A way for a thread to get back to its own work without us, after a system call that
 * we have had it make. So it needs no tracer meanwhile, and survives ours being killed.
 */
#pragma once

#define WAY_BACK_BYTES 48
#define WAY_BACK_TRANSFER 16 /* where the second piece of code begins */

#ifndef __ASSEMBLER__
#include "arch/system-call.h"

/* WAY_BACK_BYTES of code, to be put anywhere in the process. */
const uint8_t *way_back_code(bool is_32_bit);

/* Writes bytes below *top, on a thread's stack, and lowers that. Returns whether it could. */
bool stack_push(int memory, uint64_t *top, const void *bytes, size_t size);

/* The same for words of 4 or 8 bytes. The first is then on top. */
bool stack_push_words(int memory, uint64_t *top, size_t word_bytes, const uint64_t *words,
		      size_t count);

/*
 * Lowers the stack of a thread's own registers. From then on, it may be sent to make
 * any call at the start of the code, and will come back with this signal mask.
 */
bool way_back_from_call(struct registers *registers, int memory, uint64_t mask);

/*
 * `own` are the registers at the end of a transfer that was cut short, and `rest` those
 * that ask for the rest, with nothing of theirs below `top`. Changes those to go on at
 * `code`, and to come back with the sum of both results.
 */
bool way_back_from_transfer(const struct registers *own, struct registers *rest, int memory,
			    uint64_t top, uint64_t code);
#endif
