/* SPDX-License-Identifier: MIT */
/* The files that a data directory derives from its profile. */
#pragma once

#include "base/file.h"
#include "profile/profile.h"
#include "store/files.h"

/* strategy is the user's last choice, or NULL. */
bool results_write(const struct folder *directory, const struct profile *profile,
		   const char *strategy, GError **error);
