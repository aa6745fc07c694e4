/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "base/text.h"
#include "output/report/report.h"

/* A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe. */
static void put_text(FILE *stream, const char *text)
{
	g_autoptr(GString) cell = g_string_new(text && *text && strchr("=+-@", *text) ? "'" : "");

	text_append_printable(cell, text ? text : "");
	if (strpbrk(cell->str, ",;\" ")) {
		g_string_replace(cell, "\"", "\"\"", 0);
		fprintf(stream, "\"%s\",", cell->str);
	} else {
		fprintf(stream, "%s,", cell->str);
	}
}

static void put_count(FILE *stream, uint64_t count, char end)
{
	if (count != ABSENT)
		fprintf(stream, "%" PRIu64, count);
	fputc(end, stream);
}

static void put_identity(FILE *stream, const char *name, const struct function *function)
{
	put_text(stream, name);
	put_text(stream, function->name.symbol);
	put_text(stream, function->module->name);
	put_text(stream, function->name.file);
}

static void put_row(FILE *stream, const struct report_row *row, bool is_timed, char end)
{
	const struct function *function = row->function;

	put_identity(stream, row->name, function);
	put_count(stream, function->name.line ? function->name.line : ABSENT, ',');
	put_count(stream, function->calls, ',');
	put_count(stream, function->hits, ',');
	put_count(stream, function->first, is_timed ? (char)',' : end);
	if (is_timed) {
		put_count(stream, row->total_ns, ',');
		put_count(stream, row->self_ns, end);
	}
}

/* An edge's row has no counts of the function's, so that a column's sum stays true. */
static void put_edges(FILE *stream, const struct report_row *row, bool is_timed,
		      const struct graph *graph, enum direction direction)
{
	for (uint32_t i = 0; i < graph_degree(graph, row->function->index, direction); i++) {
		const struct call_edge *edge =
			graph_edge(graph, row->function->index, direction, i);
		const struct function *other = edge_end(edge, direction);
		g_autofree char *name = symbol_demangle(other->name.symbol);
		struct function uncounted = *row->function;

		uncounted.calls = uncounted.hits = uncounted.first = ABSENT;
		put_row(stream, &(struct report_row){ &uncounted, row->name, ABSENT, ABSENT },
			is_timed, ',');
		put_text(stream, direction == CALLERS ? "caller" : "callee");
		put_identity(stream, name, other);
		put_count(stream, edge->count, '\n');
	}
}

void output_csv(FILE *stream, const struct report *report, const struct report_edges *edges)
{
	bool has_edges = edges->shown[CALLERS] || edges->shown[CALLEES];

	fprintf(stream, "name,symbol,module,file,line,calls,hits,first%s%s\n",
		report->is_timed ? ",total_ns,self_ns" : "",
		has_edges ? ",edge,edge_name,edge_symbol,edge_module,edge_file,edge_calls" : "");
	for (guint i = 0; i < report->rows->len; i++) {
		const struct report_row *row = &g_array_index(report->rows, struct report_row, i);

		put_row(stream, row, report->is_timed, has_edges ? ',' : '\n');
		if (has_edges)
			fputs(",,,,,\n", stream);
		for (enum direction direction = CALLERS; direction < DIRECTIONS; direction++)
			if (edges->shown[direction])
				put_edges(stream, row, report->is_timed, edges->graph, direction);
	}
}
