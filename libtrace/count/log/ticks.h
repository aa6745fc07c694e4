/* SPDX-License-Identifier: MIT */
/* The clock of a timed log: the processor's counter where the kernel trusts it. */
#pragma once

#include "sys/base.h"

/* A few nanoseconds. Finer ticks would be mostly noise, which does not compress. */
#define TICK_SHIFT 3

#if defined(__x86_64__) || defined(__i386__)
static inline uint64_t ticks_from_counter(void)
{
	return __builtin_ia32_rdtsc() >> TICK_SHIFT;
}
#else
static inline uint64_t ticks_from_counter(void)
{
	__builtin_unreachable();
}
#endif

/* The caller is inside own_stack_run(). */
void ticks_start(void);

bool ticks_use_counter(void);
uint64_t ticks_read(void);

/* Measures the length of a tick again, whenever the run has become twice as old. */
void ticks_calibrate(uint64_t latest);

/* The program is about to make reading the counter fatal, even through the vDSO. */
void ticks_stop(void);
