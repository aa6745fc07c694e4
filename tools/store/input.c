/* SPDX-License-Identifier: MIT */
#include "store/input.h"

#include "base/file.h"
#include "base/text.h"
#include "base/variable.h"
#include "fit/naming.h"
#include "profile/format.h"
#include "record-format.h"
#include "store/beside.h"

const char *input_default(void)
{
	return variable_or("HOTORDER_DIR", RECORD_DEFAULT_DIRECTORY);
}

struct profile *input_read_one(const char *path, struct symbol_sources *sources, GError **error)
{
	struct fold fold = { .sources = sources };
	struct profile *profile;

	beside_adopt_records(path);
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

bool input_check_functions(const struct profile *profile, GError **error)
{
	warn_of_losses(profile);
	return profile->functions->len ||
	       fail(error, "there are no functions to show%s",
		    profile->losses->len ?
			    "" :
			    ": nothing was recorded; use `hotorder record --no-rebuild` on a program "
			    "with symbols, or build it with -finstrument-functions");
}

void input_options_clear(struct input_options *options)
{
	g_strfreev(options->paths);
	g_strfreev(options->symbols);
}

const char *const *input_paths(const struct input_options *options)
{
	static const char *default_paths[2];

	default_paths[0] = input_default();
	return options->paths ? (const char *const *)options->paths : default_paths;
}

bool input_check_output(const struct input_options *options, const char *binary, const char *output,
			GError **error)
{
	if (file_is_same(binary, output))
		return fail(error, "-o %s would overwrite the binary; name another file", output);
	for (const char *const *path = input_paths(options); *path; path++) {
		g_autofree char *profile = g_build_filename(*path, PROFILE_FILE, NULL);

		if (file_is_same(*path, output) || file_is_same(profile, output))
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
	all = input_read_one(*input_paths(options), sources, error);
	if (!all)
		return NULL;
	for (const char *const *path = input_paths(options) + 1; *path; path++) {
		g_autoptr(Profile) next = input_read_one(*path, sources, error);

		if (!next)
			return NULL;
		profile_merge(all, next);
	}
	if (input_paths(options)[1])
		profile_normalise(all);
	profile_name_stripped(&all, NULL, sources);
	return g_steal_pointer(&all);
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
