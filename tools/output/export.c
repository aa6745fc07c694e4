/* SPDX-License-Identifier: MIT */
#include "output/export.h"

#include "base/text.h"

char *export_title(const struct profile *profile)
{
	const struct module *first = profile->modules->pdata[0];
	GString *title = g_string_new(NULL);
	guint peers = 0;

	for (guint i = 1; i < profile->modules->len; i++) {
		const struct module *module = profile->modules->pdata[i];

		peers += module->kind == first->kind;
		if (module->kind > first->kind) {
			first = module;
			peers = 0;
		}
	}
	text_append_printable(title, first->name);
	if (peers)
		g_string_append_printf(title, " and %s more", GROUPED(peers));
	return g_string_free(title, false);
}
