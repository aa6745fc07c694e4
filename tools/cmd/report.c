/* SPDX-License-Identifier: MIT */
#include <string.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/text.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "layout/strategy.h"
#include "output/report/report.h"

#define TERMINAL_ROWS 40

struct selection {
	char **modules, **names;
	uint64_t limit;
	const struct sort_key *sort;
	gboolean callers, callees;
};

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

static const struct format {
	const char *name;
	void (*write)(FILE *stream, const struct report *report, const struct report_edges *edges);
} formats[] = { { "table", output_table }, { "csv", output_csv }, { "json", output_json } };

static GArray *select_rows(const struct profile *profile, const struct log_costs *costs,
			   const struct selection *selection)
{
	GArray *rows = report_rows(profile);

	for (guint i = rows->len; i--;) {
		struct report_row *row = &g_array_index(rows, struct report_row, i);

		if (costs && costs->functions[row->function->index].is_timed) {
			row->total_ns = costs->functions[row->function->index].total.ns;
			row->self_ns = costs->functions[row->function->index].self.ns;
		}
		if (!text_matches_any(row->function->module->name, selection->modules) ||
		    !text_matches_function(row->name, row->function->name.symbol, selection->names))
			g_array_remove_index_fast(rows, i);
	}
	g_array_sort(rows, selection->sort->compare);
	return rows;
}

static void print_report(struct profile *profile, const struct log_set *logs,
			 const struct selection *selection, const struct format *format)
{
	g_autoptr(LogCosts) costs = logs->timed_runs || log_costs_have_new_edges(logs, profile) ?
					    input_add_costs(logs, profile, false) :
					    NULL;
	g_autoptr(GArray) rows = select_rows(profile, costs, selection);
	g_autoptr(Graph) graph = graph_new(profile);
	struct report_edges edges = { graph, { selection->callers, selection->callees } };
	guint all = rows->len;

	if (selection->limit && selection->limit < all)
		g_array_set_size(rows, (guint)selection->limit);
	format->write(stdout, &(struct report){ profile, rows, logs->timed_runs }, &edges);
	fflush(stdout);
	if (logs->timed_runs)
		warn_of_unlogged(logs, profile);
	log_set_warn_of_untimed(logs, "TOTAL and SELF are those of the others");
	if (!all)
		say("no function matches; `hotorder info` lists the modules, and globs need quotes");
	else if (rows->len < all && isatty(STDOUT_FILENO))
		say("%u of %s; --limit 0 shows them all", rows->len, COUNTED(all, "function"));
	if ((selection->callers || selection->callees) && !profile->edges->len)
		say("this profile has no call edges; a build with -finstrument-functions records them");
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autofree char *format_name = NULL, *sort = NULL, *limit = NULL;
	g_auto(GStrv) modules = NULL, names = NULL;
	struct selection selection = { 0 };
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format_name, "FORMAT",
			    "table (the default), csv or json"),
		OPTION_TEXT("sort", 0, &sort, "KEY",
			    "calls (the default), hits, first, name, total or self"),
		OPTION_TEXT("limit", 'n', &limit, "N",
			    "Show N rows; 0 is all (default: 40 on a terminal)"),
		OPTION_LIST("module", 0, &modules, "GLOB", "Show only these modules"),
		OPTION_LIST("name", 0, &names, "GLOB",
			    "Show only functions with this name or symbol"),
		OPTION_FLAG("callers", 0, &selection.callers, "List each function's callers"),
		OPTION_FLAG("callees", 0, &selection.callees, "List what each function called"),
		G_OPTION_ENTRY_NULL,
	};
	g_autoptr(Profile) profile = NULL;
	g_auto(LogSet) logs = { 0 };
	const struct format *format;

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	format = CHOOSE(formats, "format", format_name, error);
	selection.modules = modules;
	selection.names = names;
	selection.sort = format ? CHOOSE(sort_keys, "sort key", sort, error) : NULL;
	if (!selection.sort)
		return -1;
	if (format->write == output_table && isatty(STDOUT_FILENO))
		selection.limit = TERMINAL_ROWS;
	if (limit && !parse_number(limit, "--limit", 0, UINT32_MAX, &selection.limit, error))
		return -1;
	profile = input_read_functions(&input, error);
	if (!profile)
		return -1;
	input_open_logs(&input, &logs);
	if (!logs.timed_runs && (selection.sort->compare == compare_by_total ||
				 selection.sort->compare == compare_by_self))
		return fail(error, "--sort %s needs times; record with --log=timed", sort);
	print_report(profile, &logs, &selection, format);
	return 0;
}

const struct command command_report = {
	.name = "report",
	.summary = "List the functions that ran, with their calls and hits",
	.run = run,
};
