/* SPDX-License-Identifier: MIT */
/*
 * Source paths that stay the same when the build moves.
 *
 * A recursive make compiles a/util.c and b/util.c as "util.c", each in its own
 * directory. So a module's build directory is the one above all of those.
 */
#pragma once

/* Widens *build_directory, at first NULL, to hold a unit's directory, which may be NULL. */
void source_path_widen(char **build_directory, const char *unit_directory);

char *source_path_relative(const char *path, const char *unit_directory,
			   const char *build_directory);
