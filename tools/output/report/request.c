/* SPDX-License-Identifier: MIT */
#include "output/report/request.h"

#include <string.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/text.h"
#include "layout/strategy.h"
#include "log/costs.h"
#include "output/report/report.h"

#define TERMINAL_ROWS 40

static int compare_by_name(const void *left, const void *right)
{
	const struct report_row *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	return order ? order : function_compare(a->function, b->function);
}

/* Adding 1 puts an absent time last. */
static int compare_by_total(const void *left, const void *right)
{
	const struct report_row *a = left, *b = right;

	return a->total_ns != b->total_ns ? COMPARE(b->total_ns + 1, a->total_ns + 1) :
					    function_compare_by_calls(left, right);
}

static int compare_by_self(const void *left, const void *right)
{
	const struct report_row *a = left, *b = right;

	return a->self_ns != b->self_ns ? COMPARE(b->self_ns + 1, a->self_ns + 1) :
					  function_compare_by_calls(left, right);
}

static const struct sort_key {
	const char *name;
	GCompareFunc compare;
} sort_keys[] = { { "calls", function_compare_by_calls },
		  { "hits", function_compare_by_hits },
		  { "first", function_compare_by_first_call },
		  { "name", compare_by_name },
		  { "total", compare_by_total },
		  { "self", compare_by_self } };

static const struct report_format {
	const char *name;
	void (*write)(FILE *stream, const struct report *report, const struct report_edges *edges);
} formats[] = { { "table", output_table }, { "csv", output_csv }, { "json", output_json } };

bool report_request_check(struct report_request *request, const char *format, const char *sort,
			  GError **error)
{
	request->format = CHOOSE(formats, "format", format, error);
	request->sort = request->format ? CHOOSE(sort_keys, "sort key", sort, error) : NULL;
	if (!request->sort)
		return false;
	if (request->format->write == output_table && isatty(STDOUT_FILENO))
		request->limit = TERMINAL_ROWS;
	return true;
}

static GArray *select_rows(const struct profile *profile, const struct log_costs *costs,
			   const struct report_request *request)
{
	GArray *rows = report_rows(profile);

	for (guint i = rows->len; i--;) {
		struct report_row *row = &g_array_index(rows, struct report_row, i);

		if (costs && costs->functions[row->function->index].is_timed) {
			row->total_ns = costs->functions[row->function->index].total.ns;
			row->self_ns = costs->functions[row->function->index].self.ns;
		}
		if (!text_matches_any(row->function->module->name, request->modules) ||
		    !text_matches_function(row->name, row->function->name.symbol, request->names))
			g_array_remove_index_fast(rows, i);
	}
	g_array_sort(rows, request->sort->compare);
	return rows;
}

static void print_report(struct profile *profile, const struct log_set *logs,
			 const struct report_request *request)
{
	g_autoptr(LogCosts) costs = logs->timed_runs || log_costs_have_new_edges(logs, profile) ?
					    log_costs_read(logs, profile, false) :
					    NULL;
	g_autoptr(GArray) rows = select_rows(profile, costs, request);
	g_autoptr(Graph) graph = graph_new(profile);
	struct report_edges edges = { graph, { request->callers, request->callees } };
	guint all = rows->len;

	if (request->limit && request->limit < all)
		g_array_set_size(rows, (guint)request->limit);
	request->format->write(stdout, &(struct report){ profile, rows, logs->timed_runs }, &edges);
	fflush(stdout);
	if (logs->timed_runs)
		log_set_warn_of_unlogged(logs, profile);
	log_set_warn_of_untimed(logs, "TOTAL and SELF are those of the others");
	if (!all)
		say("no function matches; `hotorder info` lists the modules, and globs need quotes");
	else if (rows->len < all && isatty(STDOUT_FILENO))
		say("%u of %s; --limit 0 shows them all", rows->len, COUNTED(all, "function"));
	if ((request->callers || request->callees) && !profile->edges->len)
		say("this profile has no call edges; a build with -finstrument-functions records them");
}

bool report_print(const struct report_request *request, struct profile *profile,
		  const char *const *inputs, GError **error)
{
	const struct sort_key *sort = request->sort;
	g_auto(LogSet) logs = { 0 };

	log_set_init(&logs, inputs);
	if (!logs.timed_runs &&
	    (sort->compare == compare_by_total || sort->compare == compare_by_self))
		return fail(error, "--sort %s needs times; record with --log=timed", sort->name);
	print_report(profile, &logs, request);
	return true;
}
