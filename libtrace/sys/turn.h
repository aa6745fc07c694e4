/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/*
 * A stretch that one thread at a time is in, with signals held off. Its lock lies
 * in struct process, so that a fork finds it free. Taking and ending a turn makes
 * only bare system calls, and in a sandbox none, which lets signals in.
 */
struct turn {
	uint32_t *lock;
	uint64_t mask;
	bool is_masked;
};

struct turn turn_take(uint32_t *lock);
void turn_end(struct turn *turn);

/* Lets the next thread in before the end, with signals still held off. */
void turn_unlock(struct turn *turn);

/* The same for a stretch that concerns only the calling thread. */
static inline struct turn turn_take_alone(void)
{
	return turn_take(NULL);
}
