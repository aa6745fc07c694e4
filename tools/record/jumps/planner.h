/* SPDX-License-Identifier: MIT */
/* Chooses how each function of a module is to reach its stub, and writes the stubs. */
#pragma once

#include "arch/stub.h"
#include "record/jumps/islands.h"
#include "record/release/watched-module.h"

struct planner {
	const struct survey *survey;
	const struct selection *selection;
	struct islands islands;
	struct stub_writer writer;
	GArray *sites, *links; /* of struct plan_site */
	GArray *entries; /* the one that each stub marks, as uint32_t */
};

/* Leaves the entries for which it finds no way. */
void planner_run(struct planner *planner, const struct survey *survey,
		 const struct selection *selection);
void planner_clear(struct planner *planner);

/* The module's own bytes at a site or a link. */
const uint8_t *planner_bytes(const struct planner *planner, const struct plan_site *site);

/* The one of these sites whose bytes include this offset, past their first, or NULL. */
const struct plan_site *plan_site_over(const struct plan_site *sites, uint32_t count,
				       uint64_t offset);
