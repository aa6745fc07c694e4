/* SPDX-License-Identifier: MIT */
/* One exec'd image with its threads and forks, and the memory that its stubs share with us. */
#pragma once

#include "base/mappers.h"
#include "record/jumps/jump-plan.h"
#include "record/release/run-counts.h"

/* /proc/PID/maps shows this in the path of every run's file. */
#define RUN_FILE_MARK "hotorder-jumps"

/* A module at one address. */
struct placement {
	struct jump_plan *plan; /* the counts hold it */
	struct module_counts *counts;
	uint64_t bias;
	uint32_t data_page; /* in the file */
	uint8_t *data;
	uint64_t region; /* in the process, if we have put it there ourselves; or else 0 */
};

struct jump_run {
	struct run_counts *counts;
	GArray *placements;
	gint64 start_us, due_us; /* when it began, and when its interval ends */

	/* Its latest file, to which modules are added. */
	int file;
	uint32_t pages;
	struct run_page *page;
	int first_file; /* the processes' lock is on this one */
	struct run_origin origin;
	gint64 look_us; /* when to see next whether it has ended */

	uint32_t number, user; /* on the board */
};

struct jump_run *jump_run_new(struct run_counts *counts, uint64_t interval_ms);

/* Returns its counts. */
struct run_counts *jump_run_free(struct jump_run *run);

/* Takes the descriptor of an empty file, and gives it its first page. */
bool jump_run_add_file(struct jump_run *run, int file, GError **error);

/* A module's place lasts until the next is made. The second of these makes it if there is none. */
struct placement *jump_run_find(const struct jump_run *run, const struct jump_plan *plan,
				uint64_t bias);
struct placement *jump_run_place(struct jump_run *run, struct jump_plan *plan, uint64_t bias,
				 bool is_executable, GError **error);

static inline struct placement *jump_run_placement(const struct jump_run *run, size_t index)
{
	return &g_array_index(run->placements, struct placement, index);
}

static inline struct stub_cell *placement_cells(const struct placement *placement, int part)
{
	return (struct stub_cell *)(placement->data + placement->plan->data.offsets[part]);
}

/* Whether any process still has its memory. */
bool jump_run_is_live(const struct jump_run *run);

/* The function that a call returns into. Only the address's bits in the mask are known. */
struct watched_function jump_run_caller(const struct jump_run *run, uint64_t address, uint64_t mask,
					const struct placement **placement);

/* Counts the functions that have been entered, and clears their marks. */
void jump_run_take_marks(struct jump_run *run);
