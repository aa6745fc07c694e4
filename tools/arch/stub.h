/* SPDX-License-Identifier: MIT */
/* Writes the stubs that jumps lead to. Each marks its site, runs what was displaced, and goes back.
 */
#pragma once

#include <glib.h>

#include "arch/displacement.h"
#include "arch/stub-data.h"
#include "plan-format.h"

#define MAX_STUB_SITES ((1u << EDGE_SITE_BITS) - 2)

struct stub_cell {
	uint64_t key, calls;
};

/* Where the parts lie in a module's data. */
struct stub_data {
	uint32_t offsets[PART_EDGES + 1];
	uint32_t edge_cells; /* 0 if calls are not counted */
	uint32_t bytes;
};

struct stub_writer {
	struct stub_data data;
	bool is_32_bit;
	GByteArray *code;
	GArray *relocations;
	uint64_t low, high; /* of the addresses in the module that it has referred to */
	uint32_t count_routine; /* the one that only marks is at 0 */
};

void stub_writer_init(struct stub_writer *writer, bool is_32_bit, uint32_t sites,
		      bool counts_calls);
void stub_writer_clear(struct stub_writer *writer);

struct stub {
	struct displacement displacement;
	uint32_t site;
	bool counts_calls;
	bool has_return_address; /* on top of the stack */
};

/* Fills in all of the site but its offset and its patch. If it fails, nothing is written. */
bool stub_write(struct stub_writer *writer, const struct code *code, const struct stub *stub,
		struct plan_site *site);

/*
 * Has displaced jumps and calls lead to stubs, and not to those stubs' functions. The table
 * is from the low 32 bits of an address. Only the first so many relocations are looked at.
 */
void stub_writer_redirect(struct stub_writer *writer, guint relocations, GHashTable *stubs);
