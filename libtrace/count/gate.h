/* SPDX-License-Identifier: MIT */
/* Whether hooks may take their fast path, and the clock that they read on it. */
#pragma once

#include "count/clock.h"

enum gate_reason {
	GATE_NOT_STARTED = 1 << 0,
	GATE_FINISHING = 1 << 1,
	GATE_PAUSED = 1 << 2,
	GATE_LOG = 1 << 3, /* these two leave the entry hook open, and have their own fast paths */
	GATE_TIMED_LOG = 1 << 4,
	GATE_EVENTS = 1 << 5,
	GATE_SLOW_LOG = 1 << 6, /* timed, but not by the processor's counter */
};

/* Under these, the highest, calls are still counted through the call cache. */
#define GATE_WANTS_LEAVES (GATE_EVENTS | GATE_LOG | GATE_TIMED_LOG | GATE_SLOW_LOG)

/* clock_words while there is no reason, and else NULL: so the hooks test one word. */
extern const volatile struct kernel_time *gate_clock HIDDEN;
extern uint32_t gate_reasons HIDDEN;

void gate_close(enum gate_reason reason);
void gate_open(enum gate_reason reason);

/* After clock_words has changed. */
void gate_update(void);
