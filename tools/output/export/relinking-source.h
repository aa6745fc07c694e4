/* SPDX-License-Identifier: MIT */
/* `export --binary`: from a fitted profile to what the web page shows of it. */
#pragma once

#include "fit/fitting.h"
#include "fit/places.h"
#include "layout/strategy.h"
#include "output/export/relinking.h"

struct relinking_source {
	const struct fitting *fitting;
	const struct fit_units *units; /* by file, as for a GNU ld script */
	const struct strategy *strategy;
	char *const *inputs, *const *symbols; /* as the user gave them, or NULL */
	const struct fit_options *options;
};

/* The result points into the source's fitting and units. */
struct relinking *relinking_new(const struct relinking_source *source);
void relinking_free(struct relinking *relinking);
typedef struct relinking Relinking;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relinking, relinking_free)
