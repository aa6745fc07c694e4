/* SPDX-License-Identifier: MIT */
#include "record/preload.h"

#include <stdlib.h>
#include <string.h>

#include "paths.h"

#define PART_CLR "hotorder/libhotorder-clr.so"
#define AGENT_NAME "libhotorder-front.so"
#define CLR_CLASS_ID "{7C1D5B0E-3F62-4A89-9D41-B6E0A85C27F3}"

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

char *preload_find_part(const char *runtime, const char *relative_path)
{
	g_autofree char *directory = g_path_get_dirname(runtime);
	g_autofree char *path = g_canonicalize_filename(relative_path, directory);

	return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

/* With two runtimes, $LIB leads each process's loader to the one of its own class. */
static char *runtime_directory(const char *runtime)
{
	g_autofree char *second = preload_find_part(runtime, PART_RUNTIME_32 "/" RUNTIME_NAME);
	g_autofree char *directory = g_path_get_dirname(runtime);

	return second ? g_build_filename(directory, "hotorder", "$LIB", NULL) :
			g_steal_pointer(&directory);
}

static bool add_preload(char ***environment, const char *directory, const char *name,
			GError **error)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);

	if (strchr(path, ':'))
		return fail(error, "the loader cannot preload %s, which has a colon in its path",
			    path);
	/* LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not. */
	if (strchr(path, ' '))
		append_to_list(environment, "LD_LIBRARY_PATH", directory);
	append_to_list(environment, "LD_PRELOAD", strchr(path, ' ') ? name : path);
	return true;
}

bool preload_set_environment(char ***environment, GError **error)
{
	g_autofree char *runtime = preload_find_runtime(error);
	g_autofree char *directory = runtime ? runtime_directory(runtime) : NULL;

	return runtime && add_preload(environment, directory, RUNTIME_NAME, error);
}

/* $PLATFORM leads each process's loader to the agent of its own class. */
bool preload_set_agent(char ***environment, GError **error)
{
	g_autofree char *runtime = preload_find_runtime(error);
	g_autofree char *agents = runtime ? preload_find_part(runtime, PART_AGENT) : NULL;
	g_autofree char *directory = agents ? g_build_filename(agents, "$PLATFORM", NULL) : NULL;

	if (runtime && !agents)
		return fail(error, "cannot find " PART_AGENT " beside %s; install it again",
			    runtime);
	return runtime && add_preload(environment, directory, AGENT_NAME, error);
}

bool preload_set_dotnet(char ***environment, GError **error)
{
	g_autofree char *runtime = preload_find_runtime(error);
	g_autofree char *module = runtime ? preload_find_part(runtime, PART_CLR) : NULL;

	if (!module)
		return runtime &&
		       fail(error, "--dotnet needs " PART_CLR " beside %s, and is only for x86-64",
			    runtime);
	*environment = g_environ_setenv(*environment, "CORECLR_ENABLE_PROFILING", "1", true);
	*environment = g_environ_setenv(*environment, "CORECLR_PROFILER", CLR_CLASS_ID, true);
	*environment = g_environ_setenv(*environment, "CORECLR_PROFILER_PATH", module, true);
	*environment = g_environ_unsetenv(*environment, "CORECLR_PROFILER_PATH_64");
	return true;
}
