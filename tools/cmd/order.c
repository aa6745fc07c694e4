/* SPDX-License-Identifier: MIT */
#include "output/order/order.h"

#include <string.h>

#include "base/choice.h"
#include "base/output-file.h"
#include "base/text.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "fit/places.h"
#include "fit/splitting.h"
#include "output/order/clang-blocks.h"

static const struct format {
	const char *name;
	void (*write)(GString *out, const struct order *order); /* NULL for blocks */
	bool names_files; /* it can tell one object's sections from another's */
	bool has_calls;
	bool needs_exact_names; /* it has no patterns to find a function's clones with */
} formats[] = {
	{ "ld", output_ld, .names_files = true },
	{ "ld-ordering", output_ld_ordering, .names_files = true },
	{ "gold", output_gold, .needs_exact_names = true },
	{ "lld", output_lld, .needs_exact_names = true },
	{ "lld-callgraph", output_lld_callgraph, .has_calls = true, .needs_exact_names = true },
	{ "msvc", output_msvc, .names_files = false },
	{ "clang-blocks", NULL, .names_files = false },
};

struct request {
	struct input_options input;
	struct fit_options fit;
	const struct strategy *strategy;
	const struct format *format;
	char *output;
	gboolean huge_pages, quiet;
};

static bool write_order(const struct request *request, struct order *order, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);

	order->huge_pages = request->huge_pages;
	request->format->write(out, order);
	return output_file_write(request->output, out, error);
}

static bool order_modules(const struct request *request, const struct profile *profile,
			  const GPtrArray *modules, GError **error)
{
	g_autoptr(GHashTable) runs = runs_by_module(profile);
	g_autoptr(GPtrArray) functions = g_ptr_array_new(), symbols = g_ptr_array_new();
	g_autoptr(Workload) workload = workload_of_modules(profile, runs, modules, functions);
	g_autoptr(GArray) units = strategy_order(request->strategy, workload);
	g_autofree char *title = modules_title(modules);
	g_auto(Order) order = { 0 };
	bool all_exact = true;

	order_init(&order, title, request->strategy);
	order_add_functions(&order, functions, units);
	for (guint i = 0; i < functions->len; i++) {
		const struct function *function = functions->pdata[i];

		g_ptr_array_add(symbols, (char *)function->name.symbol);
		all_exact &= function_is_exact(function);
	}
	if (modules_are_go(profile, modules))
		say("warning: " GO_WARNING);
	if (request->format->has_calls)
		order_add_calls(&order, workload, symbols);
	if (request->format->needs_exact_names && !all_exact && !request->quiet)
		say("without --binary, a %s file misses clones, and names functions that were inlined",
		    request->format->name);
	return write_order(request, &order, error);
}

static bool write_splits(const struct request *request, const struct splitting *splitting,
			 GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);

	output_clang_blocks(out, splitting->splits);
	return output_file_write(request->output, out, error);
}

static bool split_modules(const struct request *request, const struct profile *profile,
			  const GPtrArray *modules, GError **error)
{
	g_auto(Splitting) splitting = { 0 };

	if (!splitting_of_modules(&splitting, profile, modules, error))
		return false;
	if (!request->quiet)
		say("the list fits only the source and flags that were recorded; --binary would check that");
	return write_splits(request, &splitting, error);
}

static bool split_fitted(const struct request *request, const struct fitting *fitting,
			 GError **error)
{
	g_auto(Splitting) splitting = { 0 };
	g_autofree char *changed = NULL;

	if (!splitting_of_fit(&splitting, fitting, error))
		return false;
	changed = list_symbols(splitting.changed);
	if (!splitting.splits->len)
		return fail(
			error,
			"the recorded blocks no longer fit %s: its source or flags have changed "
			"in every function (%s); record it again with --blocks",
			request->fit.binary, changed);
	if (!write_splits(request, &splitting, error))
		return false;
	if (!request->quiet)
		say("split %s of %s: %s of their %s ran",
		    COUNTED(splitting.splits->len, "function"), request->fit.binary,
		    GROUPED(splitting.kept_bytes), COUNTED(splitting.all_bytes, "byte"));
	if (splitting.changed->len)
		say("warning: the recorded blocks no longer fit %s of %s, whose source or flags have "
		    "changed, so the list leaves out %s; record it again with --blocks",
		    COUNTED(splitting.changed->len, "function"), request->fit.binary, changed);
	return true;
}

static bool order_unfitted(const struct request *request, GError **error)
{
	g_autoptr(Profile) profile = input_read_functions(&request->input, error);
	g_autoptr(GPtrArray) modules =
		profile ? select_modules(profile, request->fit.modules, error) : NULL;

	return modules && (request->format->write ? order_modules : split_modules)(request, profile,
										   modules, error);
}

static void add_placement(struct order *order, const struct fit_units *units, uint32_t index)
{
	const struct fit_unit *unit = fit_unit_at(units, index);
	const struct release_function *function =
		release_function(units->fit->release, unit->leader);

	struct placement placement = {
		.symbol = function->symbol,
		.aliases = function->aliases,
		.section = unit->section,
		.object = unit->object,
		.bystanders =
			unit->bystanders->len > 1 ? (const char **)unit->bystanders->pdata : NULL,
		.is_whole = !g_hash_table_contains(units->split, function->symbol),
		.is_exact = true,
		.is_startup_file = function->is_startup_code,
	};

	for (const char *const *alias = function->aliases; *alias; alias++)
		placement.is_whole &= !g_hash_table_contains(units->split, *alias);
	if (index < units->workload->units->len) {
		placement.hits = workload_unit(units->workload, index)->hits;
		placement.calls = workload_unit(units->workload, index)->calls;
	}
	g_array_append_val(order->placements, placement);
}

static void add_fitted(struct order *order, const struct fit_units *units, const GArray *sequence,
		       bool with_calls)
{
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();

	order->fitted = true;
	order->hot_count = sequence->len;
	for (uint32_t i = 0; i < units->all->len; i++) {
		uint32_t leader = fit_unit_at(units, i)->leader;

		add_placement(order, units,
			      i < sequence->len ? g_array_index(sequence, uint32_t, i) : i);
		g_ptr_array_add(symbols,
				(char *)release_function(units->fit->release, leader)->symbol);
	}
	if (with_calls)
		order_add_calls(order, units->workload, symbols);
}

static void print_summary(const struct request *request, const struct fitting *fitting,
			  const struct fit_units *units, const GArray *sequence)
{
	fitting_say_gain(fitting, request->strategy->name, units,
			 fit_units_predict(units, sequence, request->format->write == output_ld));
	if (!request->fit.link_map)
		say_more(
			"           This assumes a section for each function; --link-map would tell.");
	if (fitting_has_blocks(fitting) && !g_hash_table_size(units->split))
		say_more(
			"           That is for whole functions; --format clang-blocks splits them.");
	if (request->format->has_calls)
		say_more(
			"           lld makes its own order from this file, so expect other figures.");
}

static bool order_fitted(const struct request *request, GError **error)
{
	g_auto(Fitting) fitting = { 0 };
	g_autoptr(FitUnits) units = NULL;
	g_autoptr(GArray) sequence = NULL;
	g_auto(Order) order = { 0 };

	if (!input_fit(&fitting, &request->input, &request->fit, error))
		return false;
	if (!request->format->write)
		return split_fitted(request, &fitting, error);
	units = fit_units_new(fitting.fit, request->format->names_files);
	sequence = strategy_order(request->strategy, units->workload);
	order_init(&order, fitting.title, request->strategy);
	add_fitted(&order, units, sequence, request->format->has_calls);
	if (!write_order(request, &order, error))
		return false;
	if (!request->quiet)
		print_summary(request, &fitting, units, sequence);
	fitting_warn(&fitting);
	return true;
}

static bool check_request(struct request *request, const char *format, const char *strategy,
			  GError **error)
{
	request->format = CHOOSE(formats, "format", format, error);
	request->strategy = request->format ? strategy_find(strategy, error) : NULL;
	if (!request->strategy)
		return false;
	if (request->fit.link_map && !request->fit.binary)
		return fail_usage(error,
				  "--link-map needs --binary, the file that it is the map of");
	return !request->huge_pages || request->format->write == output_ld ||
	       fail_usage(error, "--huge-pages needs --format ld: only a script can align code");
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *format = NULL, *strategy = NULL, *binary = NULL;
	struct request request = { 0 };
	const GOptionEntry options[] = {
		OPTION_TEXT("binary", 0, &binary, "RELEASE",
			    "Fit the order to this release build, and predict its pages"),
		FIT_OPTION_ENTRIES(request.fit),
		OPTION_TEXT("strategy", 0, &strategy, "S",
			    "working-set (the default), startup, callgraph, hits or calls"),
		OPTION_TEXT(
			"format", 0, &format, "FORMAT",
			"ld (the default), ld-ordering, gold, lld, lld-callgraph, msvc or clang-blocks"),
		OPTION_FLAG("huge-pages", 0, &request.huge_pages,
			    "Start and end the ordered code at multiples of 2 MiB"),
		OPTION_TEXT("output", 'o', &request.output, "FILE",
			    "Write to FILE instead of standard output"),
		OPTION_FLAG("quiet", 'q', &request.quiet, "Print only warnings and errors"),
		G_OPTION_ENTRY_NULL,
	};
	bool done = command_parse_options(command, arguments, options,
					  input_option_entries(&request.input), error);

	request.fit.binary = binary;
	done = done && check_request(&request, format, strategy, error) &&
	       input_check_output(&request.input, binary, request.output, error) &&
	       (binary ? order_fitted : order_unfitted)(&request, error);
	input_options_clear(&request.input);
	fit_options_clear(&request.fit);
	g_free(request.output);
	return done ? 0 : -1;
}

const struct command command_order = {
	.name = "order",
	.summary = "Write the linker file that puts the functions that ran together",
	.run = run,
};
