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

#define NS_PER_SECOND UINT64_C(1000000000)

struct kernel_time {
	uint64_t seconds;
	uint64_t nanoseconds;
};

/* Where the kernel's words cannot be used, this points at a time that is past every deadline. */
extern const volatile struct kernel_time *clock_words HIDDEN;

/*
 * The kernel writes the seconds first, so a torn reading errs towards the slow path.
 * Compilers would spend an instruction on loading a volatile word that they multiply.
 */
static inline uint64_t clock_words_ns(const volatile struct kernel_time *words)
{
	uint64_t nanoseconds = words->nanoseconds;

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return *(const uint64_t *)&words->seconds * NS_PER_SECOND + nanoseconds;
}

struct interval {
	uint32_t number;
	uint64_t deadline; /* when it ends */
};

/* The caller is inside own_stack_run(). */
void clock_start(uint32_t interval_ms);

/* `kind` is the call's second argument. */
void clock_before_setns(int kind);
void clock_after_setns(void);

/* All times are CLOCK_MONOTONIC's outside any time namespace. */
uint64_t clock_read_precise_ns(void);
uint64_t clock_read_ns(void);
struct interval clock_read_interval(void);
