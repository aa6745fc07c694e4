/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "base/text.h"
#include "output/report.h"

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

void output_csv(FILE *stream, const struct report *report)
{
	fputs("name,symbol,module,file,line,calls,hits,first\n", stream);
	for (guint i = 0; i < report->rows->len; i++) {
		const struct report_row *row = &g_array_index(report->rows, struct report_row, i);
		const struct function *function = row->function;

		put_text(stream, row->name);
		put_text(stream, function->name.symbol);
		put_text(stream, function->module->name);
		put_text(stream, function->name.file);
		put_count(stream, function->name.line ? function->name.line : ABSENT, ',');
		put_count(stream, function->calls, ',');
		put_count(stream, function->hits, ',');
		put_count(stream, function->first, '\n');
	}
}
