/* SPDX-License-Identifier: MIT */
#include "output/export/export.h"

#include <string.h>

#include "base/text.h"

#define LONG_NAME_BYTES 48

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

/* The length of the brackets that start the text, with all that is in them, or 0 if they never end.
 */
static size_t group_length(const char *text)
{
	const char *pair = *text == '<' ? "<>" : "()";
	size_t depth = 0;

	for (const char *next = text; (next = strpbrk(next, pair)); next++)
		if (!(*next == pair[0] ? ++depth : --depth))
			return (size_t)(next - text) + 1;
	return 0;
}

static bool starts_arguments(const char *name, const char *at)
{
	const size_t word = strlen("operator");

	if (at == name || !strchr("<(", *at) || strchr(*at == '<' ? " :<" : " :", at[-1]))
		return false;
	return (size_t)(at - name) < word || strncmp(at - word, "operator", word) != 0;
}

char *export_brief_name(const char *symbol)
{
	g_autofree char *name = symbol_demangle(symbol);
	const char *next = name;
	GString *brief;

	if (strlen(name) <= LONG_NAME_BYTES || !strcmp(name, symbol))
		return g_steal_pointer(&name);
	brief = g_string_new(NULL);
	while (*next) {
		size_t length = starts_arguments(name, next) ? group_length(next) : 1;

		if (!length)
			break;
		if (length > strlen("<...>"))
			g_string_append(brief, *next == '<' ? "<...>" : "(...)");
		else
			g_string_append_len(brief, next, (gssize)length);
		next += length;
	}
	return g_string_free(g_string_append(brief, next), false);
}
