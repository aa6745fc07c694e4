/* SPDX-License-Identifier: MIT */
/* The page model: how many pages and windows a run will execute, if code lies at given places. */
#pragma once

#include "layout/workload.h"

struct footprint {
	double pages, windows;
};

/* The weighted mean over the runs. Sorts the extents. */
struct footprint pages_predict(const struct workload *workload, GArray *extents);

/* That of the run with the most windows. */
struct footprint pages_predict_largest(const struct workload *workload, GArray *extents);

/* Where each unit lies when they are linked in this order from `start` on. */
uint64_t *pages_place(const struct workload *workload, const GArray *order, uint64_t start);
