/* SPDX-License-Identifier: MIT */
#include "measure/command-list.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define MAX_LIST_BYTES (1u << 20)

/* Passed on as a word, the log of `rm old > log` would be removed too. */
static bool check_plain(const char *line, GError **error)
{
	static const char pattern[] =
		"(?:\\\\.|'[^']*'|\"(?:\\\\.|[^\"])*\"|\\s#.*)(*SKIP)(*FAIL)|[|&;<>$`*]";
	g_autoptr(GRegex) special = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int start;

	if (!g_regex_match(special, line, 0, &match))
		return true;
	g_match_info_fetch_pos(match, 0, &start, NULL);
	return fail(error, "no shell reads its %c; quote that, or write sh -c 'exec COMMAND'",
		    line[start]);
}

GPtrArray *command_list_read(const char *path, GError **error)
{
	g_autoptr(GString) text = file_read(NULL, path, MAX_LIST_BYTES, error);
	g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	g_auto(GStrv) lines = NULL;

	if (!text || (strlen(text->str) != text->len &&
		      !fail(error, "%s is not text; save it as UTF-8", path)))
		return NULL;
	lines = g_regex_split_simple("\r\n?|\n", text_after_mark(text->str), G_REGEX_RAW, 0);
	for (size_t i = 0; lines[i]; i++) {
		char **arguments;

		if (!*g_strstrip(lines[i]) || *lines[i] == '#')
			continue;
		if (!check_plain(lines[i], error) ||
		    !g_shell_parse_argv(lines[i], NULL, &arguments, error)) {
			g_prefix_error(error, "%s, line %zu: ", path, i + 1);
			return NULL;
		}
		g_ptr_array_add(commands, arguments);
	}
	return commands->len || fail(error, "%s has no commands", path) ?
		       g_steal_pointer(&commands) :
		       NULL;
}
