/* SPDX-License-Identifier: MIT */
/* Guessing which of the code that did not run is likely to, in work that was not recorded. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define LIKELY_TIERS 3

/* The nodes are a binary's functions, and then its tables of functions. */
struct code_graph {
	uint32_t function_count, node_count;
	uint32_t *first_target, *targets; /* each node's stretch ends where the next begins */
	uint32_t *link_order; /* the functions, as the linker's inputs have them */
	uint32_t *rooms; /* by function: its bytes, with padding */
	uint64_t *movable; /* a bitset of the functions that are worth moving on their own */
};

void code_graph_clear(struct code_graph *graph);

/* The movable functions that are not in the bitset and may run, the most promising first. */
GArray *likely_rank(const struct code_graph *graph, const uint64_t *ran);

/* Where each tier ends, as a share of the bytes that did not run. */
struct tier_sizes {
	double ends[LIKELY_TIERS];
};

/* By function: its tier, or LIKELY_TIERS for none. */
uint8_t *likely_cut(const struct code_graph *graph, const uint64_t *ran, const GArray *ranking,
		    const struct tier_sizes *sizes);
