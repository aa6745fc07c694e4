/* SPDX-License-Identifier: MIT */
/*
 * The call graph, for Graphviz. A whole program is a tangle, so this draws the functions under
 * which most calls were made, each one's main caller, and then the edges that matter most.
 * Where cycles make that estimate rough, it draws the busiest functions, and exact counts alone.
 */
#include <math.h>

#include "base/text.h"
#include "output/export/export.h"
#include "output/export/inclusive.h"

#define LABEL_CHARACTERS 60
#define TOOLTIP_CHARACTERS 1000 /* Graphviz refuses a string of 16 KiB */

struct drawing {
	FILE *stream;
	const struct graph *graph;
	const struct inclusive *inclusive;
	GArray *nodes; /* the indexes of the functions that are drawn */
	bool *has_node, *has_edge;
	uint64_t edge_count;
};

/* Text for a quoted string, in which Graphviz expands both escapes and entities. */
static void put_text(FILE *stream, const char *text, int most_characters)
{
	g_autofree char *printable = text_printable(text);
	const char *next = printable;

	for (int i = 0; *next && i < most_characters; i++, next = g_utf8_next_char(next)) {
		if (*next == '"' || *next == '\\')
			fputc('\\', stream);
		if (*next == '&')
			fputs("&amp;", stream);
		else
			fwrite(next, 1, (size_t)(g_utf8_next_char(next) - next), stream);
	}
	if (*next)
		fputs("...", stream);
}

static int compare_nodes(const void *left, const void *right, void *data)
{
	const struct drawing *drawing = data;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	int order = COMPARE(drawing->inclusive->of_function[b], drawing->inclusive->of_function[a]);

	return order ? order :
		       COMPARE(graph_function(drawing->graph, a)->first,
			       graph_function(drawing->graph, b)->first);
}

static uint64_t cost_of(const struct drawing *drawing, const struct call_edge *edge)
{
	return drawing->inclusive->of_edge[graph_edge_index(drawing->graph, edge)];
}

/* An edge that closes a cycle has no cost, but may have many calls. */
static uint64_t weight_of(const struct drawing *drawing, const struct call_edge *edge)
{
	return MAX(drawing->inclusive->is_rough ? 0 : cost_of(drawing, edge), edge_calls(edge));
}

static int compare_edges(const void *a, const void *b, void *drawing)
{
	return COMPARE(weight_of(drawing, *(const struct call_edge *const *)b),
		       weight_of(drawing, *(const struct call_edge *const *)a));
}

static int compare_traffic(const void *a, const void *b, void *data)
{
	const uint64_t *traffic = data;

	return COMPARE(traffic[*(const uint32_t *)b], traffic[*(const uint32_t *)a]);
}

/* By the calls that each function took or made. Those are exact, whatever cycles there are. */
static void sort_by_traffic(const struct profile *profile, GArray *functions)
{
	g_autofree uint64_t *traffic = g_new0(uint64_t, profile->functions->len);

	for (guint i = 0; i < profile->edges->len; i++) {
		const struct call_edge *edge = &g_array_index(profile->edges, struct call_edge, i);

		traffic[edge->caller->index] =
			count_add(traffic[edge->caller->index], edge_calls(edge));
		traffic[edge->callee->index] =
			count_add(traffic[edge->callee->index], edge_calls(edge));
	}
	g_array_sort_with_data(functions, compare_traffic, traffic);
}

static void choose_nodes(struct drawing *drawing, uint64_t most)
{
	for (uint32_t i = 0; i < drawing->graph->profile->functions->len; i++)
		g_array_append_val(drawing->nodes, i);
	g_array_sort_with_data(drawing->nodes, compare_nodes, drawing);
	if (drawing->inclusive->is_rough)
		sort_by_traffic(drawing->graph->profile, drawing->nodes);
	if (most && most < drawing->nodes->len)
		g_array_set_size(drawing->nodes, (guint)most);
	for (guint i = 0; i < drawing->nodes->len; i++)
		drawing->has_node[g_array_index(drawing->nodes, uint32_t, i)] = true;
}

/* Following these never goes round a cycle, since the edges that close one have no cost. */
static const struct call_edge *main_caller(const struct drawing *drawing, uint32_t function)
{
	for (uint32_t i = 0; i < graph_degree(drawing->graph, function, CALLERS); i++)
		if (cost_of(drawing, graph_edge(drawing->graph, function, CALLERS, i)))
			return graph_edge(drawing->graph, function, CALLERS, i);
	return NULL;
}

static void take_edge(struct drawing *drawing, const struct call_edge *edge)
{
	bool *has_edge = &drawing->has_edge[graph_edge_index(drawing->graph, edge)];

	drawing->edge_count += !*has_edge;
	*has_edge = true;
}

static void choose_edges(struct drawing *drawing, uint64_t most)
{
	const GArray *all = drawing->graph->profile->edges;
	g_autoptr(GPtrArray) edges = g_ptr_array_new();

	for (guint i = 0; i < drawing->nodes->len; i++) {
		const struct call_edge *edge =
			main_caller(drawing, g_array_index(drawing->nodes, uint32_t, i));

		if (edge && drawing->has_node[edge->caller->index])
			take_edge(drawing, edge);
	}
	for (guint i = 0; i < all->len; i++) {
		struct call_edge *edge = &g_array_index(all, struct call_edge, i);

		if (drawing->has_node[edge->caller->index] &&
		    drawing->has_node[edge->callee->index])
			g_ptr_array_add(edges, edge);
	}
	g_ptr_array_sort_with_data(edges, compare_edges, drawing);
	for (guint i = 0; i < edges->len && (!most || drawing->edge_count < most); i++)
		take_edge(drawing, edges->pdata[i]);
}

static double share_of(const struct drawing *drawing, uint64_t cost)
{
	return MIN((double)cost / (double)MAX(drawing->inclusive->total, 1), 1);
}

static void put_node(const struct drawing *drawing, uint32_t index)
{
	const struct function *function = graph_function(drawing->graph, index);
	const struct inclusive *inclusive = drawing->inclusive;
	double share = share_of(drawing, inclusive->is_rough ? count_or_zero(function->calls) :
							       inclusive->of_function[index]);
	g_autofree char *name = symbol_demangle(function->name.symbol);
	g_autofree char *brief = export_brief_name(function->name.symbol);
	FILE *stream = drawing->stream;

	fprintf(stream, "\tf%u [label=\"", index);
	put_text(stream, brief, LABEL_CHARACTERS);
	if (drawing->graph->profile->modules->len > 1) {
		fputs("\\n", stream);
		put_text(stream, function->module->name, LABEL_CHARACTERS);
	}
	fprintf(stream, "\\n%s",
		function->calls == ABSENT ? "not counted" : COUNTED(function->calls, "call"));
	if (!inclusive->is_rough)
		fprintf(stream, ", %.1f%%", 100 * share);
	fprintf(stream, "\", fillcolor=\"0.07 %.2f 1\", tooltip=\"", 0.04 + 0.56 * sqrt(share));
	put_text(stream, name, TOOLTIP_CHARACTERS);
	fputs("\"];\n", stream);
}

static void put_edge(const struct drawing *drawing, const struct call_edge *edge)
{
	fprintf(drawing->stream, "\tf%u -> f%u [label=\" %s\", penwidth=%.1f];\n",
		edge->caller->index, edge->callee->index,
		edge->count == ABSENT ? "" : GROUPED(edge->count),
		0.7 + 4 * sqrt(share_of(drawing, weight_of(drawing, edge))));
}

/* Ties a function whose main caller is left out to the nearest one above that is drawn. */
static void put_detour(const struct drawing *drawing, uint32_t function)
{
	const struct call_edge *direct = main_caller(drawing, function), *edge = direct;

	while (edge && !drawing->has_node[edge->caller->index])
		edge = main_caller(drawing, edge->caller->index);
	if (edge != direct && edge)
		fprintf(drawing->stream, "\tf%u -> f%u [style=dashed];\n", edge->caller->index,
			function);
}

static void put_caption(const struct drawing *drawing)
{
	const struct profile *profile = drawing->graph->profile;
	g_autofree char *drawn =
		g_strdup_printf("%s of %s and %s of %s", GROUPED(drawing->nodes->len),
				COUNTED(profile->functions->len, "function"),
				GROUPED(drawing->edge_count), COUNTED(profile->edges->len, "edge"));
	bool lacks_nodes = drawing->nodes->len < profile->functions->len;

	fprintf(drawing->stream, "\tlabel=\"%s.%s\\l%s\\l\";\n", drawn,
		lacks_nodes ? " A dashed edge goes through functions that are left out." : "",
		drawing->inclusive->is_rough ?
			"These took or made the most calls. Cycles hide how many were under each." :
			"A percentage estimates the share of all calls that were to a function or under it.");
	if (lacks_nodes || drawing->edge_count < profile->edges->len)
		say("drew %s; --nodes and --edges draw more, and 0 draws all", drawn);
}

bool output_dot(FILE *stream, const struct export_job *job, GError **error)
{
	const GArray *edges = job->profile->edges;
	g_autoptr(Graph) graph = graph_new(job->profile);
	g_autoptr(Inclusive) inclusive = inclusive_estimate(graph, NULL);
	g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(uint32_t));
	g_autofree bool *has_node = g_new0(bool, job->profile->functions->len);
	g_autofree bool *has_edge = g_new0(bool, edges->len + 1);
	struct drawing drawing = { stream, graph, inclusive, nodes, has_node, has_edge, 0 };

	(void)error;
	choose_nodes(&drawing, job->most_nodes);
	choose_edges(&drawing, job->most_edges);
	fputs("digraph calls {\n"
	      "\tgraph [fontname=Helvetica, fontsize=12, labelloc=t, labeljust=l, ranksep=0.3];\n"
	      "\tnode [fontname=Helvetica, fontsize=12, shape=box, style=\"filled,rounded\", "
	      "color=gray40];\n"
	      "\tedge [fontname=Helvetica, fontsize=10, color=gray40, arrowsize=0.7];\n",
	      stream);
	put_caption(&drawing);
	for (guint i = 0; i < nodes->len; i++)
		put_node(&drawing, g_array_index(nodes, uint32_t, i));
	for (guint i = 0; i < edges->len; i++)
		if (has_edge[i])
			put_edge(&drawing, &g_array_index(edges, struct call_edge, i));
	for (guint i = 0; i < nodes->len; i++)
		put_detour(&drawing, g_array_index(nodes, uint32_t, i));
	fputs("}\n", stream);
	return true;
}
