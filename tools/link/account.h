/* SPDX-License-Identifier: MIT */
/* What `link` says of an order that it has made. */
#pragma once

#include "elf/outline.h"
#include "fit/fitting.h"
#include "fit/places.h"
#include "link/line.h"
#include "link/plan.h"

/* Fails with the cause if the linker cannot be told of most of the hot code. */
bool account_check_obstacles(const GArray *moves, const char *linker, GError **error);

struct account {
	const struct fit_units *units;
	const GArray *moves, *markers;
	const struct linker_line *line;
	const char *linker;
	bool quiet;
	struct footprint before, planned, achieved;
};

/* Fails with the cause if the order has had next to no effect. */
bool account_check_gain(const struct account *account, GError **error);

/* Says why, if the code that ran does not all lie together. */
void account_warn(const struct account *account);

/* What the ordered output needs, by where its functions really lie. */
struct footprint account_footprint(const struct arrangement *arrangement,
				   const struct outline *plain, const struct outline *ordered);

/* The option is left to the user, since the output would need a newer C library. */
void account_suggest_packing(const char *output);
