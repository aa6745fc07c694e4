/* SPDX-License-Identifier: MIT */
/* What `order` does: lay out a profile, write it in the chosen format, and say what that gains. */
#pragma once

#include "fit/fitting.h"
#include "layout/strategy.h"

struct order_request {
	struct fit_options fit;
	const struct strategy *strategy;
	const struct order_format *format;
	char *output; /* NULL for standard output */
	gboolean huge_pages, quiet;
};

typedef struct order_request OrderRequest;

/* Looks up the two names, which may be NULL, and fails if the options do not go together. */
bool order_request_check(struct order_request *request, const char *format, const char *strategy,
			 GError **error);
void order_request_clear(struct order_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OrderRequest, order_request_clear)

bool order_write_unfitted(const struct order_request *request, const struct profile *profile,
			  GError **error);
bool order_write_fitted(const struct order_request *request, const struct fitting *fitting,
			GError **error);
