/* SPDX-License-Identifier: MIT */
/* The files that carry an order to a linker. */
#pragma once

#include "fit/arrangement.h"

#define SCRIPT_MAGIC "/* Function order by hotorder"

/* A function, or an input section that holds several. */
struct placement {
	const char *symbol;
	const char *const *aliases;
	uint64_t hits, calls;
	bool is_startup_file; /* it is in crt1.o or the like */
	bool is_exact; /* the names are the release's own */

	/* The rest is known only from a release binary, and is 0 without one. */
	const char *section; /* from a link map */
	const char *object; /* from a link map, if other objects have a section of that name too */
	const char *const *bystanders; /* the sources of functions with its name that did not run */
	bool is_guess; /* it is only likely to run, so one name for its section is enough */
	bool is_local_guess; /* its name may also be that of something else in the link */
	bool is_whole; /* no cold part of it was split off */
};

struct order_call {
	const char *caller, *callee;
	uint64_t count;
};

struct order {
	const char *module;
	const char *strategy;
	GArray *placements;
	guint hot_count; /* the rest may run, though the profile says not: spares, and likely code
			  */
	GArray *calls;
	bool fitted;
	bool huge_pages;
};

void order_init(struct order *order, const char *module, const struct strategy *strategy);
void order_clear(struct order *order);
typedef struct order Order;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

/* Adds the profile's own functions: `units` are indices of them. */
void order_add_functions(struct order *order, const GPtrArray *functions, const GArray *units);

/* Adds a release's units, and then its likely functions. */
void order_add_fitted(struct order *order, const struct arrangement *arrangement, bool with_calls);

/* Adds the calls between units, which `symbols` name. */
void order_add_calls(struct order *order, const struct workload *workload,
		     const GPtrArray *symbols);

static inline const struct placement *order_placement(const struct order *order, size_t index)
{
	return &g_array_index(order->placements, struct placement, index);
}

/* Its symbols. Unless they are exact, without suffixes, and with those that another build may use.
 */
GPtrArray *placement_names(const struct placement *placement);

/* The names that its input section may have, the likeliest first. */
GPtrArray *placement_sections(const struct placement *placement);

/* What goes before a function's name in its section's, up to a NULL. */
extern const char *const section_prefixes[];

void output_ld(GString *out, const struct order *order);
void output_ld_ordering(GString *out, const struct order *order);
void output_gold(GString *out, const struct order *order);
void output_lld(GString *out, const struct order *order);
void output_lld_callgraph(GString *out, const struct order *order);
void output_msvc(GString *out, const struct order *order);

/* The parts that `link` makes its own files of. The object may be NULL. */
void ld_put_section(GString *out, const char *object, const char *section);
void gold_put_section(GString *out, const char *name, GHashTable *listed);
bool lld_can_name(const char *symbol);
