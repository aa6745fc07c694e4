/* SPDX-License-Identifier: MIT */
#include "trace/preload.h"

#include <stdlib.h>
#include <string.h>

#include "elf/program.h"
#include "paths.h"

char *preload_find_runtime(GError **error)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *here = g_path_get_dirname(self ? self : PATH_BINDIR "/hotorder");
	const char *const places[][2] = { { here, "../libtrace" },
					  { here, PATH_BINDIR_TO_LIBDIR },
					  { PATH_LIBDIR, "." } };

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		g_autofree char *path =
			g_build_filename(places[i][0], places[i][1], RUNTIME_NAME, NULL);

		if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return g_canonicalize_filename(path, NULL);
	}
	g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
		    "cannot find " RUNTIME_NAME " in %s; install it again", PATH_LIBDIR);
	return NULL;
}

static void append_to_list(char ***environment, const char *variable, const char *item)
{
	const char *old = g_environ_getenv(*environment, variable);
	g_autofree char *list = old && *old ? g_strconcat(old, ":", item, NULL) : g_strdup(item);

	*environment = g_environ_setenv(*environment, variable, list, true);
}

bool preload_set_environment(char ***environment, const char *program_path, GError **error)
{
	g_autofree char *runtime = preload_find_runtime(error);
	g_autofree char *directory = runtime ? g_path_get_dirname(runtime) : NULL;

	if (!runtime)
		return false;
	if (strchr(runtime, ':'))
		return fail(error, "the loader cannot preload %s, which has a colon in its path",
			    runtime);
	/* LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not. */
	if (strchr(runtime, ' '))
		append_to_list(environment, "LD_LIBRARY_PATH", directory);
	append_to_list(environment, "LD_PRELOAD", strchr(runtime, ' ') ? RUNTIME_NAME : runtime);
	if (program_path && program_inspect(program_path).needs_asan)
		append_to_list(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
	return true;
}
