/* SPDX-License-Identifier: MIT */
/* Reading an ar archive, and writing it again with some members replaced. libelf has no thin ones.
 */
#pragma once

#include "base/error.h"

struct archive_member {
	const char *header;
	char *name; /* NULL for the index and the table of long names */
	char *path; /* where a thin archive has left it, or NULL */
	const char *bytes; /* NULL if it has a path */
	size_t size;
	GString *replacement; /* for the caller to set; freed with the member */
};

/* The members point into the content. Returns NULL if that is not a sound archive. */
GArray *archive_read(GMappedFile *content, const char *path);

/* The copy is never thin. */
bool archive_write(GMappedFile *content, const GArray *members, const char *path, GError **error);

/* Whether it only names its members, which are files of their own. */
bool archive_is_thin(GMappedFile *content);
