/* SPDX-License-Identifier: MIT */
#include "base/choice.h"

#include <string.h>

const void *choice_find(const void *table, size_t count, size_t entry_size, const char *what,
			const char *name, GError **error)
{
	g_autoptr(GString) known = g_string_new(NULL);

	for (size_t i = 0; i < count; i++) {
		const char *const *entry = (const void *)((const char *)table + i * entry_size);

		if (!name || !strcmp(*entry, name))
			return entry;
		g_string_append_printf(known, "%s%s",
				       !i	     ? "" :
				       i + 1 < count ? ", " :
						       " or ",
				       *entry);
	}
	g_set_error(error, HOTORDER_ERROR, ERROR_USAGE, "there is no %s \"%s\"; choose %s", what,
		    name, known->str);
	return NULL;
}
