/* SPDX-License-Identifier: MIT */
#include "fit/fitting.h"

#include <math.h>

#include "base/text.h"
#include "fit/match.h"
#include "fit/naming.h"
#include "system-path.h"

#define LISTED_SYMBOLS 3
#define LISTED_MODULES 8
#define OFFERED_MODULES 20
#define LISTED_NAME_CHARACTERS 60

void fit_options_clear(struct fit_options *options)
{
	g_free(options->link_map);
	g_strfreev(options->modules);
}

static void set_module_error(const struct profile *profile, const char *problem, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < MIN(profile->modules->len, OFFERED_MODULES); i++)
		g_string_append_printf(list, "%s%s", i ? ", " : "",
				       ((const struct module *)profile->modules->pdata[i])->name);
	if (profile->modules->len > OFFERED_MODULES)
		g_string_append(list, " and more that `hotorder info` lists");
	g_set_error(error, HOTORDER_ERROR, ERROR_NO_MATCH, "%s; the modules are %s", problem,
		    list->str);
}

GPtrArray *select_modules(const struct profile *profile, char *const *globs, GError **error)
{
	g_autoptr(GPtrArray) selected = g_ptr_array_new();

	for (guint i = 0; i < profile->modules->len; i++) {
		struct module *module = profile->modules->pdata[i];

		if (globs ? text_matches_any(module->name, globs) :
			    module->kind == MODULE_KIND_EXECUTABLE || profile->modules->len == 1)
			g_ptr_array_add(selected, module);
	}
	if (globs ? selected->len : selected->len == 1)
		return g_steal_pointer(&selected);
	set_module_error(profile,
			 globs ? "no module matches --module" : "choose a module with --module",
			 error);
	return NULL;
}

char *modules_title(const GPtrArray *modules)
{
	const struct module *first = modules->pdata[0];

	return g_strdup(modules->len == 1 ? first->name : COUNTED(modules->len, "module"));
}

static bool fail_to_match(const struct fitting *fitting, GError **error)
{
	g_autofree char *problem = g_strdup_printf(
		"no module is clearly a build of %s, or the profile is stale: choose one with --module",
		fitting->release->path);

	set_module_error(fitting->profile, problem, error);
	return false;
}

/* A function that only other modules have is theirs alone, unless the binary has it too. */
static bool counts(const struct fit *fit, uint32_t recorded)
{
	return !recorded_at(&fit->recorded_functions, recorded)->borrowed ||
	       fit->fates[recorded] != FATE_MISSING;
}

static void add_up_shares(struct fitting *fitting)
{
	const struct fit *fit = fitting->fit;

	for (uint32_t i = 0; i < fit->recorded_functions.all->len; i++) {
		struct share *shares[] = { &fitting->total, &fitting->by_fate[fit->fates[i]] };

		for (size_t j = 0; counts(fit, i) && j < G_N_ELEMENTS(shares); j++) {
			shares[j]->functions++;
			shares[j]->weight +=
				recorded_weight(recorded_at(&fit->recorded_functions, i));
		}
	}
}

static bool has_unseen_function(const struct fit *fit)
{
	for (uint32_t i = 0; i < fit->recorded_functions.all->len; i++)
		if (counts(fit, i) && fit->fates[i] < FATE_INLINED &&
		    !symbol_is_startup_code(
			    recorded_at(&fit->recorded_functions, i)->function->name.symbol))
			return true;
	return false;
}

/* Without local symbols, a function that is not seen may well be there, in any place. */
static bool lacks_needed_symbols(const struct fitting *fitting)
{
	return !fitting->release->has_local_symbols &&
	       (has_unseen_function(fitting->fit) ||
		fitting_missing_percent(fitting) > STALE_PERCENT);
}

bool fitting_match(struct fitting *fitting, const struct fit_options *options, GError **error)
{
	g_autoptr(GPtrArray) modules = NULL;
	bool is_sure = true;

	profile_name_stripped(&fitting->profile, fitting->release->path, NULL);
	modules = options->modules ? select_modules(fitting->profile, options->modules, error) :
				     g_ptr_array_new();
	if (!modules)
		return false;
	if (!options->modules)
		g_ptr_array_add(modules, (void *)fit_find_module(fitting->profile, fitting->release,
								 &is_sure));
	if (!modules->pdata[0])
		return fail_to_match(fitting, error);
	fitting->title = modules_title(modules);
	fitting->own_module_count = modules->len;
	fitting->fit = fit_new(fitting->profile, fitting->release, modules, !options->only_modules);
	add_up_shares(fitting);
	if (options->binary && lacks_needed_symbols(fitting))
		return release_fail_for_discarded_symbols(fitting->release, error);
	return is_sure || fitting_missing_percent(fitting) <= STALE_PERCENT ||
	       fail_to_match(fitting, error);
}

void fitting_clear(struct fitting *fitting)
{
	fit_free(fitting->fit);
	release_free(fitting->release);
	profile_free(fitting->profile);
	g_free(fitting->title);
}

double fitting_missing_percent(const struct fitting *fitting)
{
	return percent_of(fitting->by_fate[FATE_MISSING].weight, fitting->total.weight);
}

static guint count_contribution(const struct fit *fit, const struct module *module)
{
	guint count = 0;

	for (uint32_t i = 0; i < module->function_count; i++) {
		uint32_t recorded = fit->recorded_functions.of_function[module->first_function + i];

		count += recorded != NONE && fit->fates[recorded] != FATE_MISSING;
	}
	return count;
}

static void describe_modules(const struct fit *fit, GPtrArray *lines)
{
	g_autoptr(GString) list = g_string_new(NULL);
	guint contributors = 0;

	for (guint i = 0; i < fit->modules->len; i++) {
		const struct module *module = fit->modules->pdata[i];
		guint count = count_contribution(fit, module);

		if (count && contributors++ < LISTED_MODULES)
			g_string_append_printf(list, "%s%s (%s)", list->len ? ", " : "",
					       module->name, COUNTED(count, "function"));
	}
	if (contributors > LISTED_MODULES)
		g_string_append_printf(list, " and %u more", contributors - LISTED_MODULES);
	if (contributors)
		g_ptr_array_add(lines, g_strdup_printf("Modules:   %s", list->str));
}

GPtrArray *fitting_describe(const struct fitting *fitting)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	const struct share *by_fate = fitting->by_fate;
	uint64_t matched = fitting->total.functions - by_fate[FATE_MISSING].functions;

	g_ptr_array_add(
		lines,
		g_strdup_printf(
			"Matched:   %s of %s (%.1f%%), %.1f%% by weight", GROUPED(matched),
			COUNTED(fitting->total.functions, "function"),
			floor(10 * percent_of((double)matched, (double)fitting->total.functions)) /
				10,
			floor(10 * (100 - fitting_missing_percent(fitting))) / 10));
	g_ptr_array_add(
		lines,
		g_strdup_printf(
			"           %s with their own code, %s inlined, %s presumed inlined%s",
			GROUPED(by_fate[FATE_OWN_CODE].functions),
			GROUPED(by_fate[FATE_INLINED].functions),
			GROUPED(by_fate[FATE_PRESUMED_INLINED].functions),
			fitting->release->debug_info || !by_fate[FATE_PRESUMED_INLINED].functions ?
				"" :
				" (-g would tell)"));
	describe_modules(fitting->fit, lines);
	return lines;
}

char *list_symbols(const GPtrArray *symbols)
{
	GString *list = g_string_new(NULL);

	for (guint i = 0; i < MIN(symbols->len, LISTED_SYMBOLS); i++) {
		g_autofree char *name = symbol_demangle(symbols->pdata[i]);
		g_autofree char *printable = text_printable(name);
		g_autofree char *start = g_utf8_substring(
			printable, 0, MIN(g_utf8_strlen(printable, -1), LISTED_NAME_CHARACTERS));

		g_string_append_printf(list, "%s%s%s", i ? ", " : "", start,
				       g_str_equal(start, printable) ? "" : "...");
	}
	if (symbols->len > LISTED_SYMBOLS)
		g_string_append_printf(list, " and %s more",
				       GROUPED(symbols->len - LISTED_SYMBOLS));
	return g_string_free(list, false);
}

static int compare_weights(const void *a, const void *b)
{
	return COMPARE(recorded_weight(*(const struct recorded_function *const *)b),
		       recorded_weight(*(const struct recorded_function *const *)a));
}

GPtrArray *fitting_missing_symbols(const struct fitting *fitting)
{
	GPtrArray *missing = g_ptr_array_new();
	const struct fit *fit = fitting->fit;

	for (uint32_t i = 0; i < fit->recorded_functions.all->len; i++)
		if (counts(fit, i) && fit->fates[i] == FATE_MISSING)
			g_ptr_array_add(missing, recorded_at(&fit->recorded_functions, i));
	g_ptr_array_sort(missing, compare_weights);
	for (guint i = 0; i < missing->len; i++)
		missing->pdata[i] = (char *)((struct recorded_function *)missing->pdata[i])
					    ->function->name.symbol;
	return missing;
}

struct short_text footprint_describe(struct footprint footprint)
{
	struct short_text result;

	g_snprintf(result.text, sizeof(result.text), "%s in %s",
		   COUNTED((uint64_t)llround(footprint.pages), "page"),
		   COUNTED((uint64_t)llround(footprint.windows), "window"));
	return result;
}

void fitting_say_gain(const struct fitting *fitting, const struct arrangement *arrangement,
		      struct footprint after)
{
	const struct fit_units *units = arrangement->units;
	g_autoptr(GPtrArray) lines = fitting_describe(fitting);
	struct footprint unseen;

	say("fitted %s to %s, by %s", fitting->title, fitting->release->path,
	    arrangement->strategy->name);
	for (guint i = 0; i < lines->len; i++)
		say_more("%s", (char *)lines->pdata[i]);
	say_more("Predicted: %s before, %s after%s",
		 footprint_describe(fit_units_predict(units, NULL, false)).text,
		 footprint_describe(after).text,
		 units->workload->runs->len > 1 ? " (mean per run)" : "");
	if (arrangement_forecast(arrangement, &unseen))
		say_more("Forecast:  %s on the training work, %s on new work of this kind",
			 footprint_describe(after).text, footprint_describe(unseen).text);
	else
		say_more("Forecast:  " ONE_KIND_NOTE);
}

/* Such as libc.a, which is not the user's to compile. */
static bool is_from_the_system(const struct release_function *function)
{
	return function->section && system_path_is_library(function->section->object);
}

bool fit_lacks_function_sections(const struct fit *fit)
{
	uint32_t shared = 0, all = 0;

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		const struct release_function *function = release_function(fit->release, i);

		if (function->is_startup_code || !fit_needs(fit, i))
			continue;
		all++;
		shared += function->shares_section && !is_from_the_system(function);
	}
	return 2 * shared > all;
}

bool module_is_go(const struct profile *profile, const struct module *module)
{
	for (uint32_t i = 0; i < module->function_count; i++) {
		const struct function *function =
			profile->functions->pdata[module->first_function + i];

		if (g_str_equal(function->name.symbol, "runtime.schedinit"))
			return true;
	}
	return false;
}

GPtrArray *fitting_warnings(const struct fitting *fitting)
{
	GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
	double missing = fitting_missing_percent(fitting);
	g_autoptr(GPtrArray) symbols = fitting_missing_symbols(fitting);
	g_autofree char *names = missing > STALE_PERCENT ? list_symbols(symbols) : NULL;

	if (module_is_go(fitting->profile, fitting->fit->modules->pdata[0]))
		g_ptr_array_add(warnings, g_strdup(GO_WARNING));
	else if (fit_lacks_function_sections(fitting->fit))
		g_ptr_array_add(
			warnings,
			g_strdup(
				"most of the code that ran shares its section with other "
				"functions, so no linker can part it; compile it with -ffunction-sections"));
	if (profile_is_all_attached(fitting->profile))
		g_ptr_array_add(warnings, g_strdup(NO_STARTUP_WARNING));
	if (names)
		g_ptr_array_add(
			warnings,
			g_strdup_printf(
				"the profile is stale: %s lacks %.0f%% of it by weight (%s); record it again",
				fitting->release->path, missing, names));
	return warnings;
}

void fitting_warn(const struct fitting *fitting)
{
	g_autoptr(GPtrArray) warnings = fitting_warnings(fitting);

	for (guint i = 0; i < warnings->len; i++)
		say("warning: %s", (char *)warnings->pdata[i]);
}

GPtrArray *fit_output_sections(const struct fit *fit)
{
	GPtrArray *names = g_ptr_array_new();

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		const struct release_function *function = release_function(fit->release, i);

		if (fit_needs(fit, i) && !function->is_startup_code)
			g_ptr_array_add(names, (char *)section_home(function->output_section));
	}
	strings_sort_unique(names);
	return names;
}

bool fit_ran_large_code(const struct fit *fit)
{
	g_autoptr(GPtrArray) sections = fit_output_sections(fit);

	return g_ptr_array_find_with_equal_func(sections, LARGE_TEXT, g_str_equal, NULL);
}
