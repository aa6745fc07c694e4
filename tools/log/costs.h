/* SPDX-License-Identifier: MIT */
/* What each function and each edge cost, from the log. A recursion is counted once. */
#pragma once

#include "log/set.h"

struct cost {
	uint64_t calls, ns;
};

struct function_costs {
	struct cost self, total;
	bool is_timed;
};

/* Of its calls, only those that were not inside another of the callee have a cost. */
struct edge_cost {
	struct function *caller, *callee; /* the caller is NULL for the outermost calls */
	uint64_t count;
	struct cost total;
};

struct log_costs {
	struct function_costs *functions; /* by their index in the profile */
	GArray *edges; /* by caller, then callee; empty unless they were asked for */
	struct cost all;
};

/* The profile is that of the same inputs. Damage sets the error, and leaves the rest counted. */
struct log_costs *log_costs_new(const struct log_set *set, const struct profile *profile,
				bool with_edges, GError **error);
void log_costs_free(struct log_costs *costs);
typedef struct log_costs LogCosts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogCosts, log_costs_free)

/* Only the log knows who called a function that was registered by name. */
bool log_costs_have_new_edges(const struct log_set *set, const struct profile *profile);

/* Reads the logs through, warns of damage, and gives the profile the edges that only they know. */
struct log_costs *log_costs_read(const struct log_set *set, struct profile *profile,
				 bool with_edges);
