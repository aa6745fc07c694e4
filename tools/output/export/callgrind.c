/* SPDX-License-Identifier: MIT */
/* Callgrind's format, for KCachegrind and callgrind_annotate. Each call costs 1, and its time. */
#include "base/text.h"
#include "output/export/export.h"
#include "output/export/inclusive.h"

#define UNKNOWN "???" /* as callgrind spells it */

enum name_kind { OBJECT, SOURCE, FUNCTION, NAME_KINDS };

struct writer {
	FILE *stream;
	const struct graph *graph;
	const struct inclusive *calls; /* NULL if there are costs from a log */
	const struct log_costs *costs;
	bool is_timed;
	GPtrArray *names; /* by function */
	GHashTable *numbers[NAME_KINDS]; /* of the names that have been written */
};

static const char *file_of(const struct function *function)
{
	return function->name.file ? function->name.file : UNKNOWN;
}

/* Readers would make one function of a destructor's variants, or of one header's in two modules. */
static GPtrArray *distinct_names(const struct profile *profile)
{
	g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < profile->functions->len; i++) {
		const struct function *function = profile->functions->pdata[i];
		g_autofree char *name = symbol_demangle(function->name.symbol);

		if (g_hash_table_add(taken, g_strconcat(file_of(function), ":", name, NULL)))
			g_ptr_array_add(names, g_steal_pointer(&name));
		else
			g_ptr_array_add(names, g_strdup_printf("%s [%s in %s]", name,
							       function->name.symbol,
							       function->module->name));
	}
	return names;
}

/* A name is spelled once, and is a number from then on. `owner` tells namesakes apart. */
static void put_name(const struct writer *writer, const char *key, enum name_kind kind,
		     const void *owner, const char *name)
{
	GHashTable *numbers = writer->numbers[kind];
	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, owner));
	g_autofree char *printable = NULL;

	if (number) {
		fprintf(writer->stream, "%s=(%u)\n", key, number);
		return;
	}
	number = g_hash_table_size(numbers) + 1;
	g_hash_table_insert(numbers, (void *)owner, GUINT_TO_POINTER(number));
	printable = g_strchug(text_printable(name));
	fprintf(writer->stream, "%s=(%u) %s\n", key, number, *printable ? printable : UNKNOWN);
}

static void put_function(const struct writer *writer, const struct function *function,
			 bool is_callee)
{
	const char *module = function->module->name, *file = file_of(function);

	put_name(writer, is_callee ? "cob" : "ob", OBJECT, module, module);
	put_name(writer, is_callee ? "cfi" : "fl", SOURCE, file, file);
	put_name(writer, is_callee ? "cfn" : "fn", FUNCTION, function,
		 writer->names->pdata[function->index]);
}

static void put_cost(const struct writer *writer, uint32_t line, struct cost cost)
{
	fprintf(writer->stream,
		writer->is_timed ? "%u %" PRIu64 " %" PRIu64 "\n" : "%u %" PRIu64 "\n", line,
		cost.calls, cost.ns);
}

static void put_call(const struct writer *writer, uint32_t line, const struct function *callee,
		     uint64_t count, struct cost cost)
{
	put_function(writer, callee, true);
	fprintf(writer->stream, "calls=%" PRIu64 " %u\n", MAX(count, 1), callee->name.line);
	put_cost(writer, line, cost);
}

/* The function is NULL for the caller of the calls that have none. */
static void put_self(const struct writer *writer, const struct function *function, struct cost cost)
{
	fputc('\n', writer->stream);
	if (function) {
		put_function(writer, function, false);
	} else {
		put_name(writer, "ob", OBJECT, UNKNOWN, UNKNOWN);
		put_name(writer, "fl", SOURCE, UNKNOWN, UNKNOWN);
		put_name(writer, "fn", FUNCTION, GRAPH_OUTSIDE, GRAPH_OUTSIDE);
	}
	put_cost(writer, function ? function->name.line : 0, cost);
}

/*
 * Readers take a function's inclusive cost from its incoming edges if it has any, so the calls
 * with no known caller need an edge too.
 */
static void put_outside(const struct writer *writer)
{
	put_self(writer, NULL, (struct cost){ 0 });
	for (uint32_t i = 0; i < writer->names->len; i++) {
		uint64_t count = graph_calls_from_outside(writer->graph, i);
		uint64_t cost = writer->calls->from_outside[i];

		if (count || cost)
			put_call(writer, 0, graph_function(writer->graph, i), count,
				 (struct cost){ .calls = cost });
	}
}

static void put_costs(const struct writer *writer, const struct function *function)
{
	const struct graph *graph = writer->graph;

	put_self(writer, function, (struct cost){ .calls = count_or_zero(function->calls) });
	for (uint32_t i = 0; i < graph_degree(graph, function->index, CALLEES); i++) {
		const struct call_edge *edge = graph_edge(graph, function->index, CALLEES, i);

		put_call(writer, function->name.line, edge->callee, edge_calls(edge),
			 (struct cost){
				 .calls = writer->calls->of_edge[graph_edge_index(graph, edge)] });
	}
}

static void put_estimate(const struct writer *writer)
{
	fprintf(writer->stream,
		"desc: Note: inclusive figures are estimated from call counts\n%s"
		"events: Calls\nsummary: %" PRIu64 "\n",
		writer->calls->is_rough ? "desc: Warning: " INCLUSIVE_ROUGH "\n" : "",
		writer->calls->total);
	if (writer->calls->is_rough)
		say(INCLUSIVE_ROUGH "; the counts are exact, and with `record --log` so are these");
	put_outside(writer);
	for (uint32_t i = 0; i < writer->names->len; i++)
		put_costs(writer, graph_function(writer->graph, i));
}

static void put_logged(const struct writer *writer)
{
	const struct log_costs *costs = writer->costs;
	guint next = 0;

	if (writer->is_timed)
		fprintf(writer->stream,
			"event: Time : Nanoseconds\nevents: Calls Time\nsummary: %" PRIu64
			" %" PRIu64 "\n",
			costs->all.calls, costs->all.ns);
	else
		fprintf(writer->stream, "events: Calls\nsummary: %" PRIu64 "\n", costs->all.calls);
	for (uint32_t i = 0; i <= writer->names->len; i++) {
		const struct function *caller = i ? graph_function(writer->graph, i - 1) : NULL;

		put_self(writer, caller, i ? costs->functions[i - 1].self : (struct cost){ 0 });
		for (; next < costs->edges->len; next++) {
			const struct edge_cost *edge =
				&g_array_index(costs->edges, struct edge_cost, next);

			if (edge->caller != caller)
				break;
			put_call(writer, i ? caller->name.line : 0, edge->callee, edge->count,
				 edge->total);
		}
	}
}

bool output_callgrind(FILE *stream, const struct export_job *job, GError **error)
{
	g_autoptr(Graph) graph = graph_new(job->profile);
	g_autoptr(Inclusive) calls = job->costs ? NULL : inclusive_estimate(graph, NULL);
	g_autoptr(GPtrArray) names = distinct_names(job->profile);
	g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) sources = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
	g_autofree char *title = export_title(job->profile);
	struct writer writer = { stream,
				 graph,
				 calls,
				 job->costs,
				 job->costs && log_set_is_timed(job->logs),
				 names,
				 { objects, sources, functions } };

	(void)error;
	fprintf(stream,
		"# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\ncmd: %s\n"
		"positions: line\nevent: Calls : Function calls\n",
		title);
	if (job->costs)
		put_logged(&writer);
	else
		put_estimate(&writer);
	return true;
}
