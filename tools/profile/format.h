/* SPDX-License-Identifier: MIT */
/* The profile as a text file; hotorder-formats(5) describes it. */
#pragma once

#include "base/file.h"
#include "profile/profile.h"

extern const char *const module_kind_names[MODULE_KIND_EXECUTABLE + 1];
extern const char *const recorder_names[RECORDER_UNKNOWN + 1];

/* The profile is normalised. */
GString *profile_format(const struct profile *profile);

/* Fails for a profile that could not be read again. */
bool profile_check_limits(const struct profile *profile, const GString *content, GError **error);

/* Returns a normalised profile, and spoils the content. path is for messages. */
struct profile *profile_parse(GString *content, const char *path, GError **error);

struct profile *profile_read(const struct folder *folder, const char *name, GError **error);
bool profile_write(const struct profile *profile, const struct folder *folder, const char *name,
		   GError **error);
