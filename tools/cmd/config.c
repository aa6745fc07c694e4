/* SPDX-License-Identifier: MIT */
#include <stdio.h>
#include <string.h>

#include "cmd/command.h"
#include "paths.h"
#include "record/preload.h"

#define MAKEFILE_NAME "hotorder.mk"

static void print_cflags(const char *runtime)
{
	g_autofree char *header =
		preload_find_part(runtime, "include/hotorder.h"); /* in a build tree */
	g_autofree char *directory = header ? g_path_get_dirname(header) :
					      preload_find_part(runtime, PATH_LIBDIR_TO_INCLUDEDIR);

	printf("%s%s\n", directory ? "-I" : "", directory ? directory : "");
}

/* The linker and the loader both pass over the runtime of the other class. */
static void print_libs(const char *runtime)
{
	g_autofree char *first = g_path_get_dirname(runtime);
	g_autofree char *second = preload_find_part(runtime, PART_RUNTIME_32);

	printf("-L%s -Wl,-rpath,%s ", first, first);
	if (second)
		printf("-L%s -Wl,-rpath,%s ", second, second);
	/* Lazy binding would clobber registers on the way to a stub. */
	puts("-Wl,--push-state,--no-as-needed -lhotorder -Wl,--pop-state -Wl,-z,now");
}

/* For make's `include`, which splits at spaces. */
static bool print_makefile(const char *runtime, GError **error)
{
	g_autofree char *path = preload_find_part(runtime, "include/" MAKEFILE_NAME);
	g_autoptr(GString) escaped = NULL;

	if (!path)
		path = preload_find_part(runtime, PATH_LIBDIR_TO_PKGDATADIR "/" MAKEFILE_NAME);
	if (!path)
		return fail(error, "cannot find " MAKEFILE_NAME "; install hotorder again");
	escaped = g_string_new(path);
	g_string_replace(escaped, " ", "\\ ", 0);
	puts(escaped->str);
	return true;
}

static int run(const struct command *command, char **arguments, GError **error)
{
	gboolean preload = false, cflags = false, libs = false, makefile = false;
	const GOptionEntry options[] = {
		OPTION_FLAG("preload", 0, &preload, "Print the library's path, for LD_PRELOAD"),
		OPTION_FLAG("cflags", 0, &cflags, "Print the compiler flags that find hotorder.h"),
		OPTION_FLAG("libs", 0, &libs,
			    "Print the flags that link the library into a program"),
		OPTION_FLAG("makefile", 0, &makefile,
			    "Print the path of the fragment for GNU make"),
		G_OPTION_ENTRY_NULL,
	};
	g_autofree char *runtime = NULL;

	if (!command_parse_options(command, arguments, options, NULL, error))
		return -1;
	if (!preload && !cflags && !libs && !makefile)
		return fail_usage(error, "choose --preload, --cflags, --libs or --makefile");
	runtime = preload_find_runtime(error);
	if (!runtime)
		return -1;
	if (preload && strpbrk(runtime, " :"))
		say("LD_PRELOAD cannot hold a space or a colon; name the library through a link");
	if (preload)
		puts(runtime);
	if (cflags)
		print_cflags(runtime);
	if (libs)
		print_libs(runtime);
	return !makefile || print_makefile(runtime, error) ? 0 : -1;
}

const struct command command_config = {
	.name = "config",
	.summary = "Print the library's path and flags",
	.run = run,
};
