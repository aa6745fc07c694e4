/* SPDX-License-Identifier: MIT */
/* Fitting a profile to a release binary. */
#pragma once

#include "fit/model.h"

/* With `borrow`, what the other modules recorded of the same source functions counts too. */
struct fit *fit_new(const struct profile *profile, struct release *release,
		    const GPtrArray *own_modules, bool borrow);
void fit_free(struct fit *fit);
typedef struct fit Fit;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)
