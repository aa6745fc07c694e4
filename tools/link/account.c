/* SPDX-License-Identifier: MIT */
#include "link/account.h"

#include <string.h>

#define TOLERATED_PERCENT 5

static const char *cause_of(enum obstacle obstacle, const char *linker)
{
	static const char *const causes[OBSTACLE_COUNT] = {
		[OBSTACLE_LTO] = "cannot order, under LTO, sections that have the same name; link "
				 "with -ffunction-sections, and not with -fno-unique-section-names",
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

		if (!move->is_hot || release_function_is_startup_code(move->function))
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

void account_warn(const struct fit_units *units, const GArray *moves, const char *linker)
{
	g_autofree char *sections = fit_list_text_sections(units->fit);
	double percent;
	enum obstacle obstacle = worst_obstacle(moves, &percent);

	if (percent > TOLERATED_PERCENT)
		say("warning: %.0f%% of the code that ran is not ordered: %s %s", percent, linker,
		    cause_of(obstacle, linker));
	else if (sections)
		say("the code that ran is ordered in each of %s, which -z keep-text-section-prefix "
		    "or a script keeps apart",
		    sections);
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
