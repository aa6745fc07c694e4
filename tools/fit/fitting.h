/* SPDX-License-Identifier: MIT */
/* Choosing the modules of a profile, fitting them to a binary, and saying how well that went. */
#pragma once

#include "base/text.h"
#include "fit/arrangement.h"
#include "fit/fit.h"

/* A profile is stale when more than this much of it, by weight, is missing from the binary. */
#define STALE_PERCENT 20

struct fit_options {
	const char *binary; /* NULL for `link`, whose own has all the symbols that there are */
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

/* The functions that the binary lacks, the weightiest first. */
GPtrArray *fitting_missing_symbols(const struct fitting *fitting);

/* "foo, bar() and 3 more" */
char *list_symbols(const GPtrArray *symbols);

/* Says what was fitted, the pages that the release needs before and after, and the forecast. */
void fitting_say_gain(const struct fitting *fitting, const struct arrangement *arrangement,
		      struct footprint after);

#define ONE_KIND_NOTE \
	"that holds for the training work only; to train more, record other commands or the test suite with --append"

#define NO_STARTUP_WARNING                                                                                     \
	"every run was recorded with -p, so start-up and first-use code are missing, and will undo the gain; " \
	"record the program from its start too, with `hotorder record --no-rebuild --append -o DIR -- COMMAND`"

#define GO_WARNING "Go cannot be ordered: its linker lays out its own code, and takes no order"

bool module_is_go(const struct profile *profile, const struct module *module);

/* Whether most of the code that ran is known to share its section. */
bool fit_lacks_function_sections(const struct fit *fit);

/* What keeps an order from working: a stale or partial profile, or functions that share sections.
 */
GPtrArray *fitting_warnings(const struct fitting *fitting);
void fitting_warn(const struct fitting *fitting);

#define SECTION_MAKERS "a script, an attribute, -mcmodel=large or -z keep-text-section-prefix"

/* The names of the output sections of the code that ran, but for the start-up code. */
GPtrArray *fit_output_sections(const struct fit *fit);
bool fit_ran_large_code(const struct fit *fit);
