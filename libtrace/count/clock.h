/* SPDX-License-Identifier: MIT */
/*
 * Tells the hook when an interval has ended, for the price of two loads.
 *
 * Even the vDSO's coarse clock costs more than the rest of the hook. But all
 * that it does is copy two words from a page that the kernel updates at every
 * tick, so we find those words and read them ourselves. Nobody has to advance
 * a clock for us, and the cost is the same with and without `hotorder record`.
 */
#pragma once

#include "sys/base.h"

struct kernel_time {
	uint64_t seconds;
	uint64_t nanoseconds;
};

/* Where the kernel's words cannot be used, this points at a time that is past every deadline. */
extern const volatile struct kernel_time *clock_words HIDDEN;

/* A stamp orders times without a multiplication. */
static inline uint64_t clock_stamp(uint64_t seconds, uint64_t nanoseconds)
{
	return (seconds << 32) + nanoseconds;
}

/* The kernel writes the seconds first, so a torn reading errs towards the slow path. */
static inline uint64_t clock_words_stamp(const volatile struct kernel_time *words)
{
	uint64_t nanoseconds = words->nanoseconds;

	return clock_stamp(words->seconds, nanoseconds);
}

struct interval {
	uint32_t number;
	uint64_t deadline; /* the stamp at which it ends */
};

/* The caller is inside own_stack_run(). */
void clock_start(uint32_t interval_ms);

/* `kind` is the call's second argument. */
void clock_before_setns(int kind);
void clock_after_setns(void);

/* All times are CLOCK_MONOTONIC's outside any time namespace. */
uint64_t clock_read_precise_ns(void);
uint64_t clock_read_stamp(void);
struct interval clock_read_interval(void);
