/* SPDX-License-Identifier: MIT */
#include "cmd/input.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "cmd/command.h"
#include "profile/format.h"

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

struct profile *input_read_functions(const struct input_options *options, GError **error)
{
	g_autoptr(Profile) profile = input_read(options, error);

	return profile && input_check_functions(profile, error) ? g_steal_pointer(&profile) : NULL;
}

bool input_fit(struct fitting *fitting, const struct input_options *input,
	       const struct fit_options *options, GError **error)
{
	g_autoptr(SymbolSources) sources = symbol_sources_new(input->symbols, error);

	fitting->profile = sources ? input_read_functions(input, error) : NULL;
	if (!fitting->profile)
		return false;
	fitting->release = release_open(options->binary, sources, error);
	return fitting->release &&
	       (!options->link_map ||
		release_read_link_map(fitting->release, options->link_map, error)) &&
	       fitting_match(fitting, options, error);
}
