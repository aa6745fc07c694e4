/* SPDX-License-Identifier: MIT */
/* What `export` does: gather what the chosen format needs, and write it. */
#pragma once

#include "fit/fitting.h"
#include "layout/strategy.h"
#include "output/export/export.h"

struct export_format {
	const char *name;
	bool (*write)(FILE *stream, const struct export_job *job, GError **error);
	enum { NEEDS_NOTHING, NEEDS_CALLS, NEEDS_LOG } needs;
};

struct export_request {
	const struct export_format *format;
	char *output; /* NULL for standard output */
	struct export_job job; /* with its inputs and limits */

	/* These are for a binary. */
	struct fit_options fit;
	const struct strategy *strategy;
	char *const *inputs; /* as the user gave them, or NULL */
};

typedef struct export_request ExportRequest;

/* There is no default: a NULL name is an error. */
bool export_choose_format(struct export_request *request, const char *name, GError **error);
void export_request_clear(struct export_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExportRequest, export_request_clear)

/* The profile gains the edges that only its logs know. */
bool export_write(const struct export_request *request, struct profile *profile, GError **error);
bool export_write_fitted(const struct export_request *request, const struct fitting *fitting,
			 GError **error);
