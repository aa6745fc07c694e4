/* SPDX-License-Identifier: MIT */
/* Whether hooks may take their fast path, and the clock that they read on it. */
#pragma once

#include "clock.h"

enum gate_reason {
	GATE_NOT_STARTED = 1 << 0,
	GATE_FINISHING = 1 << 1,
	GATE_PAUSED = 1 << 2,
	GATE_EVENTS = 1 << 3,
};

/* clock_words while there is no reason, and else NULL: so the hooks test one word. */
extern const volatile struct kernel_time *gate_clock HIDDEN;
extern uint32_t gate_reasons HIDDEN;

void gate_close(enum gate_reason reason);
void gate_open(enum gate_reason reason);

/* After clock_words has changed. */
void gate_update(void);
