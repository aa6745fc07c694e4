/* SPDX-License-Identifier: MIT */
/* Reports for people: the table, and the counts in calls.log. */
#include <string.h>

#include "base/text.h"
#include "output/report/report.h"

#define MAX_COLUMN_WIDTH 60

enum { CALLS, HITS, FIRST, TOTAL, SELF, MODULE, NAME, SOURCE, COLUMNS };

static void row_clear(void *row)
{
	g_free(((struct report_row *)row)->name);
}

GArray *report_rows(const struct profile *profile)
{
	GArray *rows = g_array_new(false, false, sizeof(struct report_row));

	g_array_set_clear_func(rows, row_clear);
	for (guint i = 0; i < profile->functions->len; i++) {
		struct report_row row = { .function = profile->functions->pdata[i],
					  .total_ns = ABSENT,
					  .self_ns = ABSENT };

		if (!function_is_counted(row.function))
			continue;
		row.name = symbol_demangle(row.function->name.symbol);
		g_array_append_val(rows, row);
	}
	return rows;
}

static char *count_cell(uint64_t count)
{
	return g_strdup(count == ABSENT ? "-" : GROUPED(count));
}

static char *time_cell(uint64_t ns)
{
	return g_strdup(ns == ABSENT ? "-" : text_duration(ns).text);
}

static char *source_cell(const struct function *function)
{
	GString *source = g_string_new(NULL);

	if (function->name.file)
		text_append_printable(source, function->name.file);
	if (function->name.line)
		g_string_append_printf(source, ":%u", function->name.line);
	return g_string_free(source, false);
}

/* Adds a line of empty cells, and returns it. */
static char **add_line(GPtrArray *cells)
{
	g_ptr_array_set_size(cells, (int)cells->len + COLUMNS);
	return (char **)&cells->pdata[cells->len - COLUMNS];
}

static void add_function(GPtrArray *cells, const struct report_row *row)
{
	const struct function *function = row->function;
	char **line = add_line(cells);

	line[CALLS] = count_cell(function->calls);
	line[HITS] = count_cell(function->hits);
	line[FIRST] = count_cell(function->first);
	line[TOTAL] = time_cell(row->total_ns);
	line[SELF] = time_cell(row->self_ns);
	line[MODULE] = text_printable(function->module->name);
	line[NAME] = text_printable(row->name);
	line[SOURCE] = source_cell(function);
}

static void add_edges(GPtrArray *cells, const struct graph *graph, uint32_t function,
		      enum direction direction)
{
	uint64_t outside = direction == CALLERS ? graph_calls_from_outside(graph, function) : 0;
	char **line;

	for (uint32_t i = 0; i < graph_degree(graph, function, direction); i++) {
		const struct call_edge *edge = graph_edge(graph, function, direction, i);
		const struct function *other = edge_end(edge, direction);
		g_autofree char *name = symbol_demangle(other->name.symbol);
		g_autofree char *printable = text_printable(name);

		line = add_line(cells);
		line[CALLS] = count_cell(edge->count);
		line[MODULE] = text_printable(other->module->name);
		line[NAME] = g_strconcat(direction == CALLERS ? "  <- " : "  -> ", printable, NULL);
		line[SOURCE] = source_cell(other);
	}
	if (outside) {
		line = add_line(cells);
		line[CALLS] = count_cell(outside);
		line[NAME] = g_strdup("  <- " GRAPH_OUTSIDE);
	}
}

static int width_of(const char *cell)
{
	return cell ? (int)MIN(g_utf8_strlen(cell, -1), MAX_COLUMN_WIDTH) : 0;
}

static void put_line(FILE *stream, char *const cells[], const int widths[])
{
	g_autoptr(GString) line = g_string_new(NULL);

	for (int column = 0; column < COLUMNS; column++) {
		int padding = widths[column] - width_of(cells[column]);
		const char *cell = cells[column] ? cells[column] : "";

		if (!widths[column])
			continue;
		if (column < MODULE)
			g_string_append_printf(line, "%*s%s  ", padding, "", cell);
		else
			g_string_append_printf(line, "%s%*s  ", cell, padding, "");
	}
	fprintf(stream, "%s\n", g_strchomp(line->str));
}

void output_table(FILE *stream, const struct report *report, const struct report_edges *edges)
{
	static const char *const titles[] = { "CALLS", "HITS",	 "FIRST",    "TOTAL",
					      "SELF",  "MODULE", "FUNCTION", "SOURCE" };
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	int widths[COLUMNS] = { 0 };

	for (int column = 0; column < COLUMNS; column++)
		g_ptr_array_add(cells, g_strdup(titles[column]));
	for (guint i = 0; i < report->rows->len; i++) {
		const struct report_row *row = &g_array_index(report->rows, struct report_row, i);

		if (i && (edges->shown[CALLERS] || edges->shown[CALLEES]))
			add_line(cells);
		add_function(cells, row);
		for (enum direction direction = CALLERS; direction < DIRECTIONS; direction++)
			if (edges->shown[direction])
				add_edges(cells, edges->graph, row->function->index, direction);
	}
	for (guint i = 0; i < cells->len; i++)
		widths[i % COLUMNS] = MAX(widths[i % COLUMNS], width_of(cells->pdata[i]));
	if (!report->is_timed)
		widths[TOTAL] = widths[SELF] = 0;
	for (guint i = 0; i < cells->len; i += COLUMNS)
		put_line(stream, (char *const *)&cells->pdata[i], widths);
}

void output_call_counts(GString *out, const struct report *report)
{
	for (guint i = 0; i < report->rows->len; i++) {
		const struct report_row *row = &g_array_index(report->rows, struct report_row, i);

		if (row->function->calls == ABSENT)
			continue;
		text_append_printable(out, row->name);
		g_string_append(out, " : call count = ");
		text_append_number(out, row->function->calls);
		g_string_append_c(out, '\n');
	}
}
