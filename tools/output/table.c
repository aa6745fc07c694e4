/* SPDX-License-Identifier: MIT */
/* Reports for people: the table, and the counts in calls.log. */
#include <string.h>

#include "base/text.h"
#include "output/report.h"

#define MAX_COLUMN_WIDTH 60

enum { CALLS, HITS, FIRST, MODULE, NAME, SOURCE, COLUMNS };

static void row_clear(void *row)
{
	g_free(((struct report_row *)row)->name);
}

GArray *report_rows(const struct profile *profile)
{
	GArray *rows = g_array_new(false, false, sizeof(struct report_row));

	g_array_set_clear_func(rows, row_clear);
	for (guint i = 0; i < profile->functions->len; i++) {
		struct report_row row = { .function = profile->functions->pdata[i] };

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

static void add_cells(GPtrArray *cells, const struct report_row *row)
{
	const struct function *function = row->function;
	GString *source = g_string_new(NULL);

	if (function->name.file)
		text_append_printable(source, function->name.file);
	if (function->name.line)
		g_string_append_printf(source, ":%u", function->name.line);
	g_ptr_array_add(cells, count_cell(function->calls));
	g_ptr_array_add(cells, count_cell(function->hits));
	g_ptr_array_add(cells, count_cell(function->first));
	g_ptr_array_add(cells, text_printable(function->module->name));
	g_ptr_array_add(cells, text_printable(row->name));
	g_ptr_array_add(cells, g_string_free(source, false));
}

static int width_of(const char *cell)
{
	return (int)MIN(g_utf8_strlen(cell, -1), MAX_COLUMN_WIDTH);
}

static void put_line(FILE *stream, char *const cells[], const int widths[])
{
	g_autoptr(GString) line = g_string_new(NULL);

	for (int column = 0; column < COLUMNS; column++) {
		int padding = widths[column] - width_of(cells[column]);

		if (column < MODULE)
			g_string_append_printf(line, "%*s%s  ", padding, "", cells[column]);
		else
			g_string_append_printf(line, "%s%*s  ", cells[column], padding, "");
	}
	fprintf(stream, "%s\n", g_strchomp(line->str));
}

void output_table(FILE *stream, const struct report *report)
{
	static const char *const titles[] = { "CALLS",	"HITS",	    "FIRST",
					      "MODULE", "FUNCTION", "SOURCE" };
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	int widths[COLUMNS] = { 0 };

	for (int column = 0; column < COLUMNS; column++)
		g_ptr_array_add(cells, g_strdup(titles[column]));
	for (guint i = 0; i < report->rows->len; i++)
		add_cells(cells, &g_array_index(report->rows, struct report_row, i));
	for (guint i = 0; i < cells->len; i++)
		widths[i % COLUMNS] = MAX(widths[i % COLUMNS], width_of(cells->pdata[i]));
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
