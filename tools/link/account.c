/* SPDX-License-Identifier: MIT */
#include "link/account.h"

#include <string.h>

#include "base/text.h"
#include "elf/relocations.h"
#include "link/markers.h"

#define TOLERATED_PERCENT 5
#define SHORTFALL 1.15
#define LEAST_GAIN_PERCENT 10 /* of what the order would gain */
#define PAGES_AT_THE_ENDS 2 /* of the code that ran in an output section */
#define MAX_EXCUSED_SECTIONS 4

static const char *cause_of(enum obstacle obstacle, const char *linker)
{
	static const char *const causes[OBSTACLE_COUNT] = {
		[OBSTACLE_LTO] =
			("cannot order, under LTO, sections that have the same name; link "
			 "with -ffunction-sections, and not with -fno-unique-section-names"),
		[OBSTACLE_NO_COPY] = "cannot be told of objects that only a linker script names",
		[OBSTACLE_NO_SYMBOL] = "cannot tell functions from variables of the same name",
		[OBSTACLE_OTHER_OUTPUT] =
			"cannot order what -z keep-text-section-prefix or --unique sets apart",
	};

	if (obstacle == OBSTACLE_LTO && !strcmp(linker, "mold"))
		return "takes no order under LTO; use GNU ld, gold or lld";
	return causes[obstacle];
}

/* The obstacle that holds back the most hot code, and its share of that. */
static enum obstacle worst_obstacle(const GArray *moves, double *percent)
{
	uint64_t bytes[OBSTACLE_COUNT] = { 0 }, all = 0;
	enum obstacle worst = OBSTACLE_LTO;

	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = move_at(moves, i);

		if (!move->is_hot || move->function->is_startup_code)
			continue;
		all += move->section->size;
		bytes[move->obstacle] += move->section->size;
		if (move->obstacle && bytes[move->obstacle] > bytes[worst])
			worst = move->obstacle;
	}
	*percent = percent_of((double)bytes[worst], (double)all);
	return worst;
}

bool account_check_obstacles(const GArray *moves, const char *linker, GError **error)
{
	double percent;
	enum obstacle obstacle = worst_obstacle(moves, &percent);

	return percent < 100 - TOLERATED_PERCENT ||
	       fail(error, "%s %s", linker, cause_of(obstacle, linker));
}

static bool falls_short(const struct account *account)
{
	g_autoptr(GPtrArray) sections = fit_output_sections(account->units->fit);

	return account->achieved.pages >
	       SHORTFALL * account->planned.pages +
		       PAGES_AT_THE_ENDS * CLAMP(sections->len, 1, MAX_EXCUSED_SECTIONS);
}

/* An output section with code that ran from an input that is not .text, if that is much. */
static const char *section_of_own_name(const struct fit *fit)
{
	uint64_t named = 0, all = 0;
	const char *name = NULL;

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		const struct release_function *function = release_function(fit->release, i);

		if (!fit_needs(fit, i))
			continue;
		all += function->size;
		if (!function->section) {
			named += function->size;
			name = function->output_section;
		}
	}
	return percent_of((double)named, (double)all) > TOLERATED_PERCENT ? name : NULL;
}

static bool gold_has_large_code(const struct account *account)
{
	return account->units->fit->release->sections.is_from_gold &&
	       fit_ran_large_code(account->units->fit);
}

static bool has_many_namesakes(const struct fit *fit)
{
	g_autoptr(FitUnits) by_name = fit_units_new(fit, TELL_BY_NAME);

	return fit_units_are_crowded(by_name);
}

static char *blame_option(const struct account *account, const struct argument *option)
{
	g_autofree char *words = g_strjoin(" ", option->words[0], option->words[1], NULL);

	return g_strdup_printf(
		"%s%s overrules the order in %s", words,
		line_value(account->line, ARGUMENT_SCRIPT) ? ", or the linker script," : "",
		account->linker);
}

static char *cause_of_shortfall(const struct account *account)
{
	const struct argument *option = line_last(account->line, ARGUMENT_OVERRULES_ORDER);
	const char *section = section_of_own_name(account->units->fit);

	if (section)
		return g_strdup_printf(
			"code that ran is in sections that its source names, as in %s, and those are left alone",
			section);
	if (option)
		return blame_option(account, option);
	if (line_value(account->line, ARGUMENT_SCRIPT))
		return g_strdup("its linker script places much of the code itself");
	if (markers_has_own(account->markers))
		return g_strdup_printf("functions must stay between labels such as %s",
				       marker_at(account->markers, 0)->name);
	if (gold_has_large_code(account))
		return g_strdup(
			"gold takes no order for the code of -mcmodel=large; use another linker");
	if (has_many_namesakes(account->units->fit))
		return g_strdup(
			"functions of one name cannot be told apart under ThinLTO, or in archive "
			"members of one name");
	return g_strdup_printf("%s did not follow the order", account->linker);
}

bool account_check_gain(const struct account *account, GError **error)
{
	double before = account->before.pages;
	g_autofree char *cause = NULL;

	/* Markers limit what any order can gain, so that is no fault of this link. */
	if (!falls_short(account) || markers_has_own(account->markers) ||
	    percent_of(before - account->achieved.pages, before - account->planned.pages) >=
		    LEAST_GAIN_PERCENT)
		return true;
	cause = cause_of_shortfall(account);
	return fail(error, "%s", cause);
}

void account_warn(const struct account *account)
{
	g_autoptr(GPtrArray) sections = fit_output_sections(account->units->fit);
	g_autofree char *names = list_symbols(sections);
	g_autofree char *cause = falls_short(account) ? cause_of_shortfall(account) : NULL;
	double percent;
	enum obstacle obstacle = worst_obstacle(account->moves, &percent);

	if (percent > TOLERATED_PERCENT)
		say("warning: %.0f%% of the code that ran is not ordered: %s %s", percent,
		    account->linker, cause_of(obstacle, account->linker));
	else if (cause)
		say("warning: %s needs %.0f pages, where its order needs %.0f: %s",
		    line_output(account->line), account->achieved.pages, account->planned.pages,
		    cause);
	else if (sections->len > 1 && !account->quiet)
		say(SECTION_MAKERS " spreads the code that ran over %s", names);
}

static int compare_planned(const void *a, const void *b, void *planned)
{
	return COMPARE(((const uint64_t *)planned)[*(const uint32_t *)a],
		       ((const uint64_t *)planned)[*(const uint32_t *)b]);
}

/* By release function; those that the order does not have come last. */
static uint64_t *planned_addresses(const struct arrangement *arrangement)
{
	const struct fit_units *units = arrangement->units;
	g_auto(Places) places = { 0 };

	places_in_order(&places, units, arrangement->sequence, false);
	for (uint32_t i = 0; i < units->fit->release->functions->len; i++)
		if (units->unit_of[i] >= units->workload->units->len)
			places.addresses[i] = UINT64_MAX;
	return g_steal_pointer(&places.addresses);
}

/* Adds the functions of the symbols from `first` on that are alike, and counts those. */
static guint take_twins(GArray *twins, const struct release *release, const GArray *symbols,
			guint first)
{
	const struct outline_symbol *model = outline_symbol(symbols, first);
	guint end = first;

	for (; end < symbols->len; end++) {
		const struct outline_symbol *symbol = outline_symbol(symbols, end);
		uint32_t function;

		if (outline_symbol_compare(symbol, model))
			break;
		function = symbol->type == STT_FUNC ?
				   release_function_at(release, symbol->address) :
				   NONE;
		if (function != NONE)
			g_array_append_val(twins, function);
	}
	return end - first;
}

/* Statics of one name and size, from sources of one name, are taken to lie in the planned order. */
struct footprint account_footprint(const struct arrangement *arrangement,
				   const struct outline *plain, const struct outline *ordered)
{
	const struct release *release = arrangement->units->fit->release;
	g_autofree uint64_t *planned = planned_addresses(arrangement);
	g_autoptr(GArray) twins = g_array_new(false, false, sizeof(uint32_t));
	g_auto(Places) places = { 0 };

	places_as_linked(&places, release);
	g_array_unref(places.fixed_code);
	places.fixed_code = g_array_ref(ordered->sections.fixed_code);
	for (guint first = 0, count; first < plain->symbols->len; first += count) {
		count = take_twins(g_array_set_size(twins, 0), release, plain->symbols, first);
		g_array_sort_with_data(twins, compare_planned, planned);
		for (guint i = 0; i < twins->len; i++)
			places.addresses[g_array_index(twins, uint32_t, i)] =
				outline_symbol(ordered->symbols, first + i)->address;
	}
	return places_footprint(&places, arrangement->units);
}

void account_suggest_packing(const char *output)
{
	g_autoptr(ElfFile) file = elf_file_open(output, NULL);
	const uint64_t kib = file ? relocations_packing_saves(file) / 1024 : 0;

	if (kib > WORTHWHILE_KIB)
		say_more("Also:      " PACKING_OPTION
			 " would save %s KiB on any work, and needs glibc 2.36",
			 GROUPED(kib));
}
