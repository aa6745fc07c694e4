/* SPDX-License-Identifier: MIT */
/*
 * What runs have recorded, by name. Merging is commutative and associative, and
 * a normalised profile has one form, so the same runs always give the same bytes.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/symbol.h"
#include "base/text.h"

#define PROFILE_MAGIC "hotorder profile"
#define PROFILE_VERSION 2

#define MAX_PROFILE_BYTES (1u << 30)
#define MAX_FUNCTIONS 4000000
#define MAX_RUN_WEIGHT 1000000
#define MAX_TIME_MS UINT64_C(253402300799999) /* the end of the year 9999 */

/* Past these, a profile keeps a sample. Totals stay exact. */
#define KEPT_RUNS 128
#define KEPT_SETS 128
#define KEPT_BUILDS 8
#define KEPT_SHAPES 4 /* of one function, with their blocks */

#define ABSENT UINT64_MAX

enum module_kind { MODULE_KIND_VIRTUAL, MODULE_KIND_LIBRARY, MODULE_KIND_EXECUTABLE };

/* The ways to record. All but the first see a release's machine code. */
enum recorder {
	RECORDER_HOOKS,
	RECORDER_JUMPS,
	RECORDER_CALLS, /* jumps that count */
	RECORDER_TRAPS,
	RECORDER_UNKNOWN, /* of a run from version 1 */
};

#define RECORDER_BIT(recorder) (1u << (recorder))

struct module_build {
	const char *id;
	uint64_t last_run_ms;
};

struct module {
	const char *name;
	enum module_kind kind; /* a virtual one has no ELF file, and gets no script */
	GArray *builds;
	/* Once normalised: its stretch of the profile's functions. */
	uint32_t first_function, function_count;
};

/* A basic block, as clang numbers it, and its place among those of its function. */
struct block {
	uint32_t id, position;
};

/* The blocks that ran, in one version of a function. */
struct block_set {
	uint64_t shape; /* see block_map_shape() */
	uint64_t last_run_ms;
	GArray *blocks; /* by ID, once normalised */
	guint count_when_sorted;
};

/* One that was only seen calling others has neither calls nor hits. */
struct function {
	struct module *module;
	struct function_name name; /* as of the latest run */
	uint64_t calls, hits;
	uint64_t first; /* its least rank by first call, from 1 */
	uint64_t since_ms, until_ms; /* the starts of the earliest and latest runs that it was in */
	GArray *block_sets; /* the latest first; NULL unless it was recorded with --blocks */
	uint32_t index; /* in the profile's functions */
	uint32_t recorders; /* a bit for each that saw it */
};

struct call_edge {
	struct function *caller, *callee;
	uint64_t count;
};

/* Functions that were needed in the same interval. */
struct function_set {
	uint64_t first_interval, intervals;
	uint64_t *members; /* a bitset of positions in the run's order */
};

struct run {
	uint64_t id, weight, start_ms, interval_ms;
	uint64_t intervals; /* in which it made any call */
	uint64_t work; /* a hash of its command's arguments, or 0 if they are unknown */
	enum recorder recorder;
	bool attached; /* it began before its recording did */
	GPtrArray *order; /* its functions, by first call */
	GArray *sets;
};

struct loss {
	const char *cause;
	uint64_t runs, calls;
};

/* A point that programs named with hotorder_mark(). */
struct mark {
	const char *name;
	uint64_t times;
	/* The least, over runs, at its first time: functions entered so far, and the interval. */
	uint64_t functions, interval;
};

struct profile {
	GPtrArray *modules, *functions, *runs;
	GArray *edges, *losses;
	GTree *marks; /* by name */
	GPtrArray *other_lines; /* of kinds that this version does not know */
	uint64_t run_count, attached_count; /* of all runs, not of those kept */

	struct string_pool pool;
	struct arena function_memory;
	GHashTable *modules_by_name, *function_index;
	guint edges_when_normalised;
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);
typedef struct profile Profile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* These find what they name, or add it. */
struct module *profile_module(struct profile *profile, const char *name, enum module_kind kind);
struct function *profile_function(struct profile *profile, struct module *module,
				  const struct function_name *name);
struct function *profile_find_function(const struct profile *profile, const struct module *module,
				       const struct function_name *name);

void profile_add_build(struct profile *profile, struct module *module, struct module_build build);
void profile_add_edge(struct profile *profile, struct call_edge edge);
void profile_add_loss(struct profile *profile, struct loss loss);
void profile_add_mark(struct profile *profile, struct mark mark);
/* Copies the blocks, which may come in any order. */
void function_add_blocks(struct function *function, const struct block_set *set);
void function_normalise_blocks(struct function *function);

void profile_add_line(struct profile *profile, const char *line);

/* Removes the unknown lines of one kind, and returns what follows the kind in each. */
GPtrArray *profile_take_lines(struct profile *profile, const char *kind);

/* Adds a run with no functions yet. It does not change run_count. */
struct run *profile_add_run(struct profile *profile, const struct run *fields);
void run_free(struct run *run);

/* Sorts everything, adds up repeated edges, and samples what is past its limit. */
void profile_normalise(struct profile *profile);

/* Takes time in proportion to `from`. */
void profile_merge(struct profile *into, const struct profile *from);

/* A function is its module, its symbol and, if it is local, its file. */
guint function_hash(const void *function);
gboolean function_equal(const void *a, const void *b);
int function_compare(const struct function *a, const struct function *b);

static inline bool function_is_counted(const struct function *function)
{
	return function->hits != ABSENT || function->calls != ABSENT;
}

/* Whether it was seen as machine code, and so under the name that a linker knows. */
static inline bool function_ran_as_code(const struct function *function)
{
	return function->recorders & ~RECORDER_BIT(RECORDER_HOOKS);
}

/* Whether it was seen in no other way. */
static inline bool function_is_exact(const struct function *function)
{
	return function->recorders && !(function->recorders & RECORDER_BIT(RECORDER_HOOKS));
}

/* Such a profile has no start-up in it. */
static inline bool profile_is_all_attached(const struct profile *profile)
{
	return profile->run_count && profile->attached_count >= profile->run_count;
}

static inline uint64_t count_or_zero(uint64_t count)
{
	return count == ABSENT ? 0 : count;
}

static inline struct short_text count_text(uint64_t count)
{
	return count == ABSENT ? (struct short_text){ "-" } : text_grouped(count);
}

uint64_t count_add(uint64_t a, uint64_t b);

struct totals {
	uint64_t functions, calls, bytes;
	uint64_t uncounted; /* how many of the functions have no count of calls */
	uint64_t blocks;
};

/* Of the counted functions of one module, or of all if it is NULL. */
struct totals profile_totals(const struct profile *profile, const struct module *module);

#define profile_for_each_mark(node, profile)                                   \
	for (GTreeNode * (node) = g_tree_node_first((profile)->marks); (node); \
	     (node) = g_tree_node_next(node))
