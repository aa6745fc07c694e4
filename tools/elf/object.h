/* SPDX-License-Identifier: MIT */
/* Giving other names to the sections of an object file, in memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct section_rename {
	const char *name, *new_name;
	/* These tell it from other sections of that name. Either may be NULL. */
	const char *symbol;
	const char *const *aliases;
	bool is_done;
};

/*
 * Returns the object with those of the renames that it has a section for, or NULL
 * if none. Without `trust_names`, the section must have one of the symbols too.
 */
GString *object_rename_sections(const char *bytes, size_t size, const GPtrArray *renames,
				bool trust_names);
