/* SPDX-License-Identifier: MIT */
#include "elf/source-path.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* The length of the directory that two canonical paths share: 0 for the root. */
static size_t shared_length(const char *a, const char *b)
{
	size_t shared = 0;

	for (size_t i = 0;; i++) {
		if ((!a[i] || a[i] == '/') && (!b[i] || b[i] == '/'))
			shared = i;
		if (!a[i] || a[i] != b[i])
			return shared;
	}
}

/* A unit that shares only the root came from another build, as the compiler's libraries do. */
void source_path_widen(char **build_directory, const char *unit_directory)
{
	g_autofree char *directory = NULL;
	size_t shared;

	if (!unit_directory || !g_path_is_absolute(unit_directory))
		return;
	directory = g_canonicalize_filename(unit_directory, "/");
	if (!*build_directory) {
		*build_directory = g_steal_pointer(&directory);
		return;
	}
	shared = shared_length(*build_directory, directory);
	if (shared)
		(*build_directory)[shared] = '\0';
}

char *source_path_relative(const char *path, const char *unit_directory,
			   const char *build_directory)
{
	bool anchored = unit_directory && g_path_is_absolute(unit_directory);
	g_autofree char *absolute = NULL;
	GString *relative;
	size_t shared;

	/* -ffile-prefix-map has already made it relative. */
	if (!anchored && !g_path_is_absolute(path)) {
		while (g_str_has_prefix(path, "./"))
			path += 2;
		return g_strdup(path);
	}
	absolute = g_canonicalize_filename(path, anchored ? unit_directory : "/");
	shared = build_directory ? shared_length(build_directory, absolute) : 0;
	if (!shared || !absolute[shared])
		return g_steal_pointer(&absolute);
	relative = g_string_new(NULL);
	for (const char *rest = build_directory + shared; *rest; rest++)
		if (*rest == '/')
			g_string_append(relative, "../");
	g_string_append(relative, absolute + shared + 1);
	return g_string_free(relative, false);
}
