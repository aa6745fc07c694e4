/* SPDX-License-Identifier: MIT */
#include "measure/command-list.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define MAX_LIST_BYTES (1u << 20)

GPtrArray *command_list_read(const char *path, GError **error)
{
	g_autoptr(GString) text = file_read(NULL, path, MAX_LIST_BYTES, error);
	g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	g_auto(GStrv) lines = NULL;

	if (!text || (strlen(text->str) != text->len &&
		      !fail(error, "%s is not text; save it as UTF-8", path)))
		return NULL;
	lines = g_strsplit(text_after_mark(text->str), "\n", -1);
	for (size_t i = 0; lines[i]; i++) {
		char **arguments;

		if (!*g_strstrip(lines[i]) || *lines[i] == '#')
			continue;
		if (!g_shell_parse_argv(lines[i], NULL, &arguments, error)) {
			g_prefix_error(error, "%s, line %zu: ", path, i + 1);
			return NULL;
		}
		g_ptr_array_add(commands, arguments);
	}
	return commands->len || fail(error, "%s has no commands", path) ?
		       g_steal_pointer(&commands) :
		       NULL;
}
