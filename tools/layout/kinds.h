/* SPDX-License-Identifier: MIT */
/* Kinds of work. Repeats of one command say nothing of what other commands will need. */
#pragma once

#include "layout/workload.h"

struct kinds {
	uint32_t count;
	uint32_t *of_run; /* by the workload's runs */
};

typedef struct kinds Kinds;

void kinds_find(struct kinds *kinds, const struct workload *workload);
void kinds_clear(struct kinds *kinds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Kinds, kinds_clear)

/*
 * A workload that borrows the units and the needs of another, and has only the runs
 * whose kind, modulo `folds`, is or is not `fold`.
 */
struct workload kinds_select(const struct kinds *kinds, const struct workload *all, uint32_t folds,
			     uint32_t fold, bool is_wanted);
void kinds_clear_selection(struct workload *selection);

/* The units that only the runs outside a selection need, as a bitset. */
uint64_t *kinds_units_left_out(const struct workload *all, const struct workload *selection);
