/* SPDX-License-Identifier: MIT */
#include "log/costs.h"

#include "base/progress.h"
#include "base/text.h"

struct activation {
	struct function *function; /* NULL if the profile does not have it */
	struct cost start, inner;
};

struct adder {
	struct log_sink sink;
	struct log_costs *costs;
	const struct profile *profile;
	struct function **by_number; /* in the current run */
	uint32_t *active; /* by function index: how many of its calls are open */
	GArray *open;
	uint32_t depth;
	GHashTable *edges;
	uint64_t calls;
	bool is_timed;
};

static guint edge_hash(const void *key)
{
	const struct edge_cost *edge = key;

	return (guint)record_mix((uintptr_t)edge->caller, (uintptr_t)edge->callee << 20);
}

static gboolean edge_equal(const void *left, const void *right)
{
	const struct edge_cost *a = left, *b = right;

	return a->caller == b->caller && a->callee == b->callee;
}

static int compare_edges(const void *left, const void *right)
{
	const struct edge_cost *a = left, *b = right;

	if (a->caller == b->caller)
		return COMPARE(a->callee->index, b->callee->index);
	return !a->caller ? -1 : !b->caller ? 1 : COMPARE(a->caller->index, b->caller->index);
}

static void add_cost(struct cost *sum, struct cost cost)
{
	sum->calls += cost.calls;
	sum->ns += cost.ns;
}

static void enter(struct log_sink *sink, const struct log_call *call)
{
	struct adder *adder = (struct adder *)sink;
	struct function *function = adder->by_number[call->function];

	if (call->depth >= adder->open->len)
		g_array_set_size(adder->open, call->depth + 1);
	g_array_index(adder->open, struct activation, call->depth) =
		(struct activation){ function, { adder->calls, call->start_ns }, { 0 } };
	adder->depth = call->depth + 1;
	adder->calls += !call->is_resumed;
	if (function)
		adder->active[function->index]++;
}

static void add_to_edge(struct adder *adder, struct edge_cost cost)
{
	struct edge_cost *edge = g_hash_table_lookup(adder->edges, &cost);

	if (!edge) {
		g_hash_table_add(adder->edges, g_memdup2(&cost, sizeof(cost)));
		return;
	}
	edge->count += cost.count;
	add_cost(&edge->total, cost.total);
}

static void leave(struct log_sink *sink, const struct log_call *call, uint64_t end_ns)
{
	struct adder *adder = (struct adder *)sink;
	struct activation *own = &g_array_index(adder->open, struct activation, call->depth);
	struct cost cost = { adder->calls - own->start.calls, end_ns - own->start.ns };
	struct function_costs *costs;

	adder->depth = call->depth;
	add_cost(call->depth ? &own[-1].inner : &adder->costs->all, cost);
	if (!own->function)
		return;
	costs = &adder->costs->functions[own->function->index];
	costs->is_timed |= adder->is_timed;
	add_cost(&costs->self,
		 (struct cost){ cost.calls - own->inner.calls, cost.ns - own->inner.ns });
	if (--adder->active[own->function->index])
		cost = (struct cost){ 0 };
	add_cost(&costs->total, cost);
	if (adder->edges)
		add_to_edge(adder, (struct edge_cost){ call->depth ? own[-1].function : NULL,
						       own->function, !call->is_resumed, cost });
}

/* Nothing says whose the time of a gap was, so it is nobody's own. */
static void lose(struct log_sink *sink, const struct log_loss *loss)
{
	struct adder *adder = (struct adder *)sink;

	if (adder->depth)
		g_array_index(adder->open, struct activation, adder->depth - 1).inner.ns +=
			loss->until_ns - loss->at_ns;
}

static bool add_run(struct log_run *run, void *context)
{
	struct adder *adder = context;
	g_autofree struct function **by_number =
		g_new0(struct function *, run->names.functions->len);

	for (guint i = 1; i < run->names.functions->len; i++) {
		const struct log_function *function = log_function_at(&run->names, i);
		const struct module *module =
			g_hash_table_lookup(adder->profile->modules_by_name, function->module);

		if (module)
			by_number[i] =
				profile_find_function(adder->profile, module, &function->name);
	}
	adder->by_number = by_number;
	adder->is_timed = run->header.timed;
	for (guint i = 0; i < run->threads->len; i++)
		log_replay(run, log_thread_at(run, i), 0, &adder->sink);
	return true;
}

struct log_costs *log_costs_new(const struct log_set *set, const struct profile *profile,
				bool with_edges, GError **error)
{
	struct log_costs *costs = g_new0(struct log_costs, 1);
	g_autofree uint32_t *active = g_new0(uint32_t, profile->functions->len);
	g_autoptr(GArray) open = g_array_new(false, false, sizeof(struct activation));
	g_autoptr(GHashTable) edges = g_hash_table_new_full(edge_hash, edge_equal, g_free, NULL);
	struct adder adder = { .sink = { .enter = enter, .leave = leave, .lose = lose },
			       .costs = costs,
			       .profile = profile,
			       .active = active,
			       .open = open,
			       .edges = with_edges ? edges : NULL };
	GHashTableIter next;
	void *edge;

	costs->functions = g_new0(struct function_costs, profile->functions->len);
	costs->edges = g_array_new(false, false, sizeof(struct edge_cost));
	progress_begin("reading the log", set->calls);
	log_set_visit(set, add_run, &adder, error);
	progress_end();
	for (g_hash_table_iter_init(&next, edges); g_hash_table_iter_next(&next, &edge, NULL);)
		g_array_append_vals(costs->edges, edge, 1);
	g_array_sort(costs->edges, compare_edges);
	return costs;
}

void log_costs_free(struct log_costs *costs)
{
	g_array_unref(costs->edges);
	g_free(costs->functions);
	g_free(costs);
}

bool log_costs_have_new_edges(const struct log_set *set, const struct profile *profile)
{
	for (guint i = 0; set->runs && i < profile->modules->len; i++)
		if (((const struct module *)profile->modules->pdata[i])->kind ==
		    MODULE_KIND_VIRTUAL)
			return true;
	return false;
}

static void add_new_edges(const struct log_costs *costs, struct profile *profile)
{
	for (guint i = 0; i < costs->edges->len; i++) {
		const struct edge_cost *edge = &g_array_index(costs->edges, struct edge_cost, i);

		if (edge->caller && edge->count &&
		    edge->callee->module->kind == MODULE_KIND_VIRTUAL)
			profile_add_edge(profile, (struct call_edge){ edge->caller, edge->callee,
								      edge->count });
	}
	profile_normalise(profile);
}

struct log_costs *log_costs_read(const struct log_set *set, struct profile *profile,
				 bool with_edges)
{
	g_autoptr(GError) damage = NULL;
	struct log_costs *costs = log_costs_new(
		set, profile, with_edges || log_costs_have_new_edges(set, profile), &damage);

	if (damage)
		say("%s", damage->message);
	add_new_edges(costs, profile);
	return costs;
}
