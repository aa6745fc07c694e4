/* SPDX-License-Identifier: MIT */
#include "output/order/request.h"

#include "base/choice.h"
#include "base/output-file.h"
#include "output/order/clang-blocks.h"
#include "output/order/order.h"

static const struct order_format {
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

bool order_request_check(struct order_request *request, const char *format, const char *strategy,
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

void order_request_clear(struct order_request *request)
{
	fit_options_clear(&request->fit);
	g_free(request->output);
}

static bool write_order(const struct order_request *request, struct order *order, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);

	order->huge_pages = request->huge_pages;
	request->format->write(out, order);
	return output_file_write(request->output, out, error);
}

static bool order_modules(const struct order_request *request, const struct profile *profile,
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
	if (module_is_go(profile, modules->pdata[0]))
		say("warning: " GO_WARNING);
	if (profile_is_all_attached(profile))
		say("warning: " NO_STARTUP_WARNING);
	if (request->format->has_calls)
		order_add_calls(&order, workload, symbols);
	if (request->format->needs_exact_names && !all_exact && !request->quiet)
		say("without --binary, a %s file misses clones, and names functions that were inlined",
		    request->format->name);
	return write_order(request, &order, error);
}

static bool write_splits(const struct order_request *request, const struct splitting *splitting,
			 GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);

	output_clang_blocks(out, splitting->splits);
	return output_file_write(request->output, out, error);
}

static bool split_modules(const struct order_request *request, const struct profile *profile,
			  const GPtrArray *modules, GError **error)
{
	g_auto(Splitting) splitting = { 0 };

	if (!splitting_of_modules(&splitting, profile, modules, error))
		return false;
	if (!request->quiet)
		say("the list fits only the source and flags that were recorded; --binary would check that");
	return write_splits(request, &splitting, error);
}

static bool split_fitted(const struct order_request *request, const struct fitting *fitting,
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

bool order_write_unfitted(const struct order_request *request, const struct profile *profile,
			  GError **error)
{
	g_autoptr(GPtrArray) modules = select_modules(profile, request->fit.modules, error);

	return modules && (request->format->write ? order_modules : split_modules)(request, profile,
										   modules, error);
}

static void print_summary(const struct order_request *request, const struct fitting *fitting,
			  const struct arrangement *arrangement)
{
	const struct fit_units *units = arrangement->units;

	fitting_say_gain(fitting, arrangement,
			 fit_units_predict(units, arrangement->sequence,
					   request->format->write == output_ld));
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

bool order_write_fitted(const struct order_request *request, const struct fitting *fitting,
			GError **error)
{
	g_auto(Arrangement) arrangement = { 0 };
	g_auto(Order) order = { 0 };

	if (!request->format->write)
		return split_fitted(request, fitting, error);
	arrangement_make(&arrangement, fitting->fit, request->strategy,
			 request->format->names_files ? TELL_BY_FILE : TELL_BY_NAME);
	order_init(&order, fitting->title, request->strategy);
	order_add_fitted(&order, &arrangement, request->format->has_calls);
	if (!write_order(request, &order, error))
		return false;
	if (!request->quiet)
		print_summary(request, fitting, &arrangement);
	if (fit_ran_large_code(fitting->fit))
		say("warning: a file alone does not order the code of -mcmodel=large; use `hotorder link`");
	if (fit_units_are_crowded(arrangement.units))
		say("warning: this file moves %s with others of the same name, which may cost more than "
		    "it saves; `hotorder link` tells them apart",
		    COUNTED(arrangement.units->hot_passengers, "function"));
	fitting_warn(fitting);
	return true;
}
