/* SPDX-License-Identifier: MIT */
/* Giving other names to the sections of an object file, in memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* lld orders by symbols, so for it the name goes to the section's own, which no output keeps. */
enum rename_target { RENAME_SECTION, RENAME_ITS_SYMBOL };

struct section_rename {
	enum rename_target target; /* the same for all of an object's */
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
