/* SPDX-License-Identifier: MIT */
#include "measure/baseline.h"

#include <string.h>

#include "base/file.h"
#include "elf/file.h"

bool baseline_is_library(const char *path)
{
	g_autoptr(ElfFile) file = strchr(path, '/') ? elf_file_open(path, NULL) : NULL;
	g_autoptr(GPtrArray) names = file ? elf_file_dynamic_strings(file, DT_SONAME) : NULL;

	return names && names->len;
}

static bool is_launcher(const char *name)
{
	static const char *const launchers[] = { "bash", "chrt",    "env",     "ionice",
						 "nice", "nohup",   "numactl", "setarch",
						 "sh",	 "stdbuf",  "sudo",    "taskset",
						 "time", "timeout", "xargs",   NULL };

	return g_strv_contains(launchers, name);
}

bool baseline_check(const char *baseline, const GPtrArray *commands, GError **error)
{
	const char *first = *(char **)commands->pdata[0];

	if (!baseline || baseline_is_library(baseline))
		return true;
	if (is_launcher(first))
		return fail(
			error,
			"%s would take the place of %s, and get its arguments; begin the command with the program's path",
			baseline, first);
	for (guint i = 1; i < commands->len; i++) {
		const char *program = *(char **)commands->pdata[i];

		if (strcmp(program, first) != 0 && !file_is_same(program, first))
			return fail(error, "%s cannot take the place of both %s and %s", baseline,
				    first, program);
	}
	return true;
}

/* The loader takes a preloaded library for any that is asked for by its SONAME. */
static bool preload(struct invocation *invocation, const char *library, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(library, NULL);
	g_autofree char *all =
		g_strjoin(" ", path, g_environ_getenv(invocation->environment, "LD_PRELOAD"), NULL);

	invocation->environment =
		g_environ_setenv(invocation->environment, "LD_PRELOAD", all, true);
	return !strpbrk(path, " :") ||
	       fail(error, "the loader cannot preload %s, with a space or a colon in its path",
		    path);
}

bool baseline_apply(struct invocation *invocation, const char *baseline, GError **error)
{
	if (baseline_is_library(baseline))
		return preload(invocation, baseline, error);
	g_free(invocation->arguments[0]);
	invocation->arguments[0] = g_strdup(baseline);
	return true;
}
