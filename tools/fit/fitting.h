/* SPDX-License-Identifier: MIT */
/* Choosing the modules of a profile, fitting them to a binary, and saying how well that went. */
#pragma once

#include "base/text.h"
#include "fit/fit.h"
#include "layout/pages.h"

/* A profile is stale when more than this much of it, by weight, is missing from the binary. */
#define STALE_PERCENT 20

struct fit_options {
	const char *binary;
	char *link_map;
	char **modules;
	gboolean only_modules;
};

typedef struct fit_options FitOptions;

void fit_options_clear(struct fit_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FitOptions, fit_options_clear)

/* The modules of --module, or else the only executable, or the only module. */
GPtrArray *select_modules(const struct profile *profile, char *const *globs, GError **error);

struct share {
	uint64_t functions;
	double weight;
};

struct fitting {
	struct profile *profile;
	struct release *release;
	struct fit *fit;
	char *title; /* of the binary's own modules */
	guint own_module_count; /* they come first among the fit's */
	struct share total, by_fate[FATE_OWN_CODE + 1];
};

typedef struct fitting Fitting;

/* Goes on from the profile and the release. Fails with ERROR_NO_MATCH if they are strangers. */
bool fitting_match(struct fitting *fitting, const struct fit_options *options, GError **error);
void fitting_clear(struct fitting *fitting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fitting, fitting_clear)

char *modules_title(const GPtrArray *modules);

static inline double percent_of(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

/* "121 pages in 10 windows" */
struct short_text footprint_describe(struct footprint footprint);

/* By weight. */
double fitting_missing_percent(const struct fitting *fitting);

/* Lines on how much matched, and on the modules that contributed. */
GPtrArray *fitting_describe(const struct fitting *fitting);

/* "foo, bar() and 3 more": the weightiest of the functions that the binary lacks. */
char *fitting_list_missing(const struct fitting *fitting);

/* The same for any symbols, of which the first come first. */
char *list_symbols(const GPtrArray *symbols);
