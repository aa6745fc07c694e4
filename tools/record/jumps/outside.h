/* SPDX-License-Identifier: MIT */
/* A module's plan in a process whose code we change from outside. */
#pragma once

#include "record/jumps/jump-run.h"

struct outside {
	struct installation installation;
	const struct jump_plan *plan;
	int memory;
	uint8_t piece[PLAN_PIECE_BYTES];
};

/* `memory` is the process's. The caller sets `admits` if it needs that. */
void outside_init(struct outside *outside, const struct placement *placement, int memory);

/* Puts the module's own bytes in the place of these. */
void outside_undo(const struct installation *installation, const struct plan_site *site,
		  uint8_t *bytes);

/* Whether the module's code has any of these jumps. */
bool outside_has_jumps(struct outside *outside);

/* Puts the module's own bytes back, wherever it has one of these jumps. */
bool outside_restore(struct outside *outside);

/* The same for the islands, which must wait until no thread is on one. */
bool outside_restore_islands(struct outside *outside);
