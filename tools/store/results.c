/* SPDX-License-Identifier: MIT */
#include "store/results.h"

#include <limits.h>
#include <string.h>

#include "base/output-file.h"
#include "base/variable.h"
#include "layout/strategy.h"
#include "output/log/excerpt.h"
#include "output/order/order.h"
#include "output/report/report.h"

#define HASH_DIGITS 8
#define EXCERPT_BYTES (16 << 20)
#define SHORT_EXCERPT_BYTES (16 << 10)

/* A SONAME can hold anything. One that had to be changed gets a hash, to stay apart from others. */
static char *script_name(const struct module *module)
{
	size_t most = NAME_MAX - strlen(SCRIPT_SUFFIX) - HASH_DIGITS - 1;
	g_autofree char *safe = g_strndup(module->name, most);

	for (char *byte = safe; *byte; byte++)
		if (*byte == '/' || g_ascii_iscntrl(*byte))
			*byte = '_';
	if (!strcmp(safe, module->name))
		return g_strconcat(safe, SCRIPT_SUFFIX, NULL);
	return g_strdup_printf("%s-%08x" SCRIPT_SUFFIX, safe, g_str_hash(module->name));
}

static bool write_script(const struct folder *directory, const struct profile *profile,
			 GHashTable *runs, const struct module *module,
			 const struct strategy *strategy, GError **error)
{
	g_autoptr(GPtrArray) functions = g_ptr_array_new();
	g_autoptr(Workload) workload =
		workload_of_modules(profile, runs, &(GPtrArray){ (void **)&module, 1 }, functions);
	g_autoptr(GArray) units = strategy_order(strategy, workload);
	g_autofree char *name = script_name(module);
	g_autoptr(GString) script = g_string_new(NULL);
	g_auto(Order) order = { 0 };

	order_init(&order, module->name, strategy);
	order_add_functions(&order, functions, units);
	output_ld(script, &order);
	return file_replace(directory, name, script, error);
}

static bool write_calls(const struct folder *directory, const struct profile *profile,
			size_t excerpt_bytes, GError **error)
{
	const char *moved = variable_or("HOTORDER_LOG_FILE", NULL);
	g_autoptr(GArray) rows = report_rows(profile);
	g_autoptr(GString) log = g_string_new(NULL);

	output_log_excerpt(log, directory, excerpt_bytes);
	g_array_sort(rows, function_compare_by_calls);
	output_call_counts(log, &(struct report){ .profile = profile, .rows = rows });
	return moved ? output_file_write(moved, log, error) :
		       file_replace(directory, CALLS_FILE, log, error);
}

bool results_write(const struct folder *directory, const struct profile *profile,
		   const char *strategy_name, GError **error)
{
	const struct strategy *strategy = strategy_find(strategy_name, NULL);
	g_autoptr(GHashTable) runs = runs_by_module(profile);

	if (!strategy)
		strategy = strategy_find(NULL, NULL);
	for (guint i = 0; i < profile->modules->len; i++) {
		const struct module *module = profile->modules->pdata[i];

		if (module->kind != MODULE_KIND_VIRTUAL &&
		    !write_script(directory, profile, runs, module, strategy, error))
			return false;
	}
	/* A full disk or a size limit may still have room for the totals and the very end. */
	return write_calls(directory, profile, EXCERPT_BYTES, NULL) ||
	       write_calls(directory, profile, SHORT_EXCERPT_BYTES, error);
}
