/* SPDX-License-Identifier: MIT */
/* The first step of fitting: matching the release's functions and inlined bodies by name. */
#pragma once

#include "fit/model.h"

/* The module that is a build of this binary, or NULL. *is_sure: more than `main` tells so. */
const struct module *fit_find_module(const struct profile *profile, const struct release *release,
				     bool *is_sure);

void match_add_recorded(struct fit *fit, const GPtrArray *own_modules, bool borrow);
void match_release(struct fit *fit);
