/* SPDX-License-Identifier: MIT */
#include "count/gate.h"

const volatile struct kernel_time *gate_clock;
uint32_t gate_reasons = GATE_NOT_STARTED;

static const volatile struct kernel_time *wanted_clock(void)
{
	return load(&gate_reasons) & ~(uint32_t)(GATE_LOG | GATE_TIMED_LOG) ? NULL :
									      load(&clock_words);
}

/* Whoever stores last looks again afterwards, so racing updates end on the right value. */
void gate_update(void)
{
	const volatile struct kernel_time *clock;

	do {
		clock = wanted_clock();
		(void)exchange(&gate_clock, clock);
	} while (clock != wanted_clock());
}

void gate_close(enum gate_reason reason)
{
	__atomic_fetch_or(&gate_reasons, reason, __ATOMIC_SEQ_CST);
	gate_update();
}

void gate_open(enum gate_reason reason)
{
	__atomic_fetch_and(&gate_reasons, ~(uint32_t)reason, __ATOMIC_SEQ_CST);
	gate_update();
}
