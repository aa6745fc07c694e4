/* SPDX-License-Identifier: MIT */
#include "cmd/input.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "cmd/command.h"
#include "profile/format.h"
#include "record-format.h"
#include "store/results.h"

#define MAX_LISTED 20

const GOptionEntry *input_option_entries(struct input_options *options)
{
	const GOptionEntry entries[] = {
		OPTION_LIST("input", 'i', &options->paths, "INPUT",
			    "Read this data directory or profile (default: hotorder.data)"),
		OPTION_LIST("symbols", 0, &options->symbols, "FILE|DIR",
			    "Look here for binaries that were moved, stripped or rebuilt"),
		G_OPTION_ENTRY_NULL,
	};

	memcpy(options->entries, entries, sizeof(entries));
	return options->entries;
}

void input_options_clear(struct input_options *options)
{
	g_strfreev(options->paths);
	g_strfreev(options->symbols);
}

const char *input_default(void)
{
	return variable_or("HOTORDER_DIR", RECORD_DEFAULT_DIRECTORY);
}

static bool is_same_file(const char *path, const struct stat *other)
{
	struct stat status;

	return path && !stat(path, &status) && status.st_dev == other->st_dev &&
	       status.st_ino == other->st_ino;
}

bool input_check_output(const struct input_options *options, const char *binary, const char *output,
			GError **error)
{
	const char *default_paths[] = { input_default(), NULL };
	const char *const *path =
		options->paths ? (const char *const *)options->paths : default_paths;
	struct stat status;

	if (!output || stat(output, &status) || !S_ISREG(status.st_mode))
		return true;
	if (is_same_file(binary, &status))
		return fail(error, "-o %s would overwrite the binary; name another file", output);
	for (; *path; path++) {
		g_autofree char *profile = g_build_filename(*path, PROFILE_FILE, NULL);

		if (is_same_file(*path, &status) || is_same_file(profile, &status))
			return fail(error, "-o %s would overwrite the profile; name another file",
				    output);
	}
	return true;
}

struct profile *input_read_one(const char *path, struct symbol_sources *sources, GError **error)
{
	struct fold fold = { .sources = sources, .write_results = results_write };
	struct profile *profile;

	if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
		g_set_error(
			error, HOTORDER_ERROR, ERROR_FAILED,
			"there is no %s; run `hotorder record -- COMMAND` first, or name the data with -i",
			path);
		return NULL;
	}
	if (!g_file_test(path, G_FILE_TEST_IS_DIR))
		return profile_read(NULL, path, error);
	profile = directory_fold(path, &fold, error);
	if (fold.not_saved)
		say("the results in %s are not up to date: %s", path, fold.not_saved->message);
	g_clear_error(&fold.not_saved);
	return profile;
}

struct profile *input_read(const struct input_options *options, GError **error)
{
	g_autoptr(SymbolSources) sources = symbol_sources_new(options->symbols, error);
	g_autoptr(Profile) all = NULL;

	if (!sources)
		return NULL;
	all = input_read_one(options->paths ? options->paths[0] : input_default(), sources, error);
	if (!all || !options->paths || !options->paths[1])
		return g_steal_pointer(&all);
	for (char **path = options->paths + 1; *path; path++) {
		g_autoptr(Profile) next = input_read_one(*path, sources, error);

		if (!next)
			return NULL;
		profile_merge(all, next);
	}
	profile_normalise(all);
	return g_steal_pointer(&all);
}

void input_open_logs(const struct input_options *options, struct log_set *set)
{
	const char *default_paths[] = { input_default(), NULL };

	log_set_init(set, options->paths ? (const char *const *)options->paths : default_paths);
}

struct log_costs *input_add_costs(const struct log_set *set, struct profile *profile,
				  bool with_edges)
{
	g_autoptr(GError) damage = NULL;
	struct log_costs *costs = log_costs_new(
		set, profile, with_edges || log_costs_have_new_edges(set, profile), &damage);

	if (damage)
		say("%s", damage->message);
	log_costs_add_new_edges(costs, profile);
	return costs;
}

void warn_of_unlogged(const struct log_set *set, const struct profile *profile)
{
	uint64_t all = profile_totals(profile, NULL).calls;

	if (!log_set_covers(set, set->calls, all))
		say("the log covers %s of the %s; the rest were lost, or recorded without it",
		    GROUPED(set->calls), COUNTED(all, "call"));
}

char *loss_describe(const struct loss *loss)
{
	return g_strdup_printf("%s of %s %s missing: %s",
			       loss->calls == ABSENT ? "the calls" : COUNTED(loss->calls, "call"),
			       COUNTED(loss->runs, "run"), loss->calls == 1 ? "is" : "are",
			       loss->cause);
}

void warn_of_losses(const struct profile *profile)
{
	for (guint i = 0; i < MIN(profile->losses->len, MAX_LISTED); i++) {
		g_autofree char *text =
			loss_describe(&g_array_index(profile->losses, struct loss, i));

		say("the profile is incomplete: %s", text);
	}
	if (profile->losses->len > MAX_LISTED)
		say_more("`hotorder info` lists %u more.", profile->losses->len - MAX_LISTED);
}

struct profile *input_read_functions(const struct input_options *options, GError **error)
{
	g_autoptr(Profile) profile = input_read(options, error);

	if (!profile)
		return NULL;
	warn_of_losses(profile);
	if (profile->functions->len)
		return g_steal_pointer(&profile);
	g_set_error(
		error, HOTORDER_ERROR, ERROR_FAILED, "there are no functions to show%s",
		profile->losses->len ?
			"" :
			": nothing was recorded; build the program with -finstrument-functions, or "
			"use `hotorder record --no-rebuild` on one with symbols");
	return NULL;
}

void set_module_error(const struct profile *profile, const char *problem, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < MIN(profile->modules->len, MAX_LISTED); i++)
		g_string_append_printf(list, "%s%s", i ? ", " : "",
				       ((const struct module *)profile->modules->pdata[i])->name);
	if (profile->modules->len > MAX_LISTED)
		g_string_append(list, " and more that `hotorder info` lists");
	g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "%s; the modules are %s", problem,
		    list->str);
}
