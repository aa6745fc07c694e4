/* SPDX-License-Identifier: MIT */
#include "link/account.h"

#include <string.h>

#include "link/markers.h"

#define TOLERATED_PERCENT 5
#define SHORTFALL 1.15

static const char *cause_of(enum obstacle obstacle, const char *linker)
{
	static const char *const causes[OBSTACLE_COUNT] = {
		[OBSTACLE_LTO] =
			("cannot order, under LTO, sections that have the same name; link "
			 "with -ffunction-sections, and not with -fno-unique-section-names"),
		[OBSTACLE_NO_COPY] = "cannot be told of objects that only a linker script names",
		[OBSTACLE_NO_SYMBOL] = "cannot tell functions from variables of the same name",
		[OBSTACLE_OTHER_OUTPUT] =
			"cannot order what -z keep-text-section-prefix sets apart",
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

static char *cause_of_shortfall(const struct account *account)
{
	if (line_value(account->line, ARGUMENT_SCRIPT))
		return g_strdup("its linker script places much of the code itself");
	if (account->markers->len && !marker_is_end_of_text(marker_at(account->markers, 0)))
		return g_strdup_printf("functions must stay between labels such as %s",
				       marker_at(account->markers, 0)->name);
	return g_strdup_printf("%s %s", account->linker,
			       cause_of(OBSTACLE_NO_COPY, account->linker));
}

void account_warn(const struct account *account)
{
	g_autofree char *sections = fit_list_text_sections(account->units->fit);
	g_autofree char *cause = cause_of_shortfall(account);
	double percent;
	enum obstacle obstacle = worst_obstacle(account->moves, &percent);

	if (percent > TOLERATED_PERCENT)
		say("warning: %.0f%% of the code that ran is not ordered: %s %s", percent,
		    account->linker, cause_of(obstacle, account->linker));
	else if (sections)
		say("the code that ran is ordered in each of %s, which -z keep-text-section-prefix "
		    "or a script keeps apart",
		    sections);
	else if (account->achieved.pages > SHORTFALL * account->planned.pages + 2)
		say("warning: %s needs %.0f pages, where its order needs %.0f: %s",
		    line_output(account->line), account->achieved.pages, account->planned.pages,
		    cause);
}

struct footprint account_footprint(const struct fit_units *units, const struct outline *plain,
				   const struct outline *ordered)
{
	const struct release *release = units->fit->release;
	g_auto(Places) places = { 0 };

	places_as_linked(&places, release);
	g_array_unref(places.fixed_code);
	places.fixed_code = g_array_ref(ordered->sections.fixed_code);
	for (guint i = 0; i < plain->symbols->len; i++) {
		const struct outline_symbol *symbol = outline_symbol(plain->symbols, i);
		uint32_t function = symbol->type == STT_FUNC ?
					    release_function_at(release, symbol->address) :
					    NONE;

		if (function != NONE)
			places.addresses[function] = outline_symbol(ordered->symbols, i)->address;
	}
	return places_footprint(&places, units);
}
