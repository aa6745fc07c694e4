/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "base/output-file.h"
#include "base/text.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "profile/format.h"

/* Weights multiply, so that a merge of merges gives what one merge would. */
static bool apply_weight(struct profile *profile, uint64_t weight, const char *path, GError **error)
{
	for (guint i = 0; i < profile->runs->len; i++) {
		struct run *run = profile->runs->pdata[i];

		run->weight *= weight;
		if (run->weight > MAX_RUN_WEIGHT)
			return fail(error,
				    "a run of %s would weigh more than %s; use smaller weights",
				    path, GROUPED(MAX_RUN_WEIGHT));
	}
	return true;
}

static bool add_input(struct profile *all, const char *path, uint64_t weight,
		      struct symbol_sources *sources, GError **error)
{
	g_autoptr(Profile) profile = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return fail(error, "there is no %s; an input is a data directory or a profile",
			    path);
	profile = input_read_one(path, sources, error);
	if (!profile || !apply_weight(profile, weight, path, error))
		return false;
	profile_merge(all, profile);
	return true;
}

static bool add_weighted(struct profile *all, const char *argument, struct symbol_sources *sources,
			 GError **error)
{
	const char *comma = strchr(argument, ',');
	g_autofree char *number = comma ? g_strndup(argument, (size_t)(comma - argument)) : NULL;
	uint64_t weight;

	if (!comma)
		return fail_usage(error, "--weighted takes WEIGHT,INPUT, such as 3,%s", argument);
	return parse_number(number, "the weight", 1, MAX_RUN_WEIGHT, &weight, error) &&
	       add_input(all, comma + 1, weight, sources, error);
}

static bool merge(char **plain, char **weighted, char **symbols, const char *output, GError **error)
{
	g_autoptr(SymbolSources) sources = symbol_sources_new(symbols, error);
	g_autoptr(Profile) all = profile_new();
	g_autoptr(GString) content = NULL;

	if (!sources)
		return false;
	for (; weighted && *weighted; weighted++)
		if (!add_weighted(all, *weighted, sources, error))
			return false;
	for (; *plain; plain++)
		if (!add_input(all, *plain, 1, sources, error))
			return false;
	profile_normalise(all);
	warn_of_losses(all);
	content = profile_format(all);
	if (all->functions->len > MAX_FUNCTIONS || content->len > MAX_PROFILE_BYTES)
		return fail(error,
			    "the profile would pass the limit of %s or 1 GiB; merge fewer programs",
			    COUNTED(MAX_FUNCTIONS, "function"));
	return output_file_write(output, content, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *output = NULL;
	g_auto(GStrv) weighted = NULL, symbols = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT("output", 'o', &output, "FILE",
			    "Write the profile to FILE, or to standard output for -"),
		OPTION_LIST("weighted", 'w', &weighted, "WEIGHT,INPUT",
			    "Add INPUT, with WEIGHT times the say in the layout"),
		OPTION_LIST("symbols", 0, &symbols, "FILE|DIR",
			    "Look here for binaries that were moved, stripped or rebuilt"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) inputs = command_parse(command, arguments, options, NULL, error);

	if (!inputs)
		return -1;
	if (!output || (!*inputs && !weighted))
		return fail_usage(
			error, "name the output and the inputs: hotorder merge -o FILE INPUT...");
	return merge(inputs, weighted, symbols, output, error) ? 0 : -1;
}

const struct command command_merge = {
	.name = "merge",
	.arguments = "-o FILE INPUT...",
	.summary = "Add up profiles into one",
	.run = run,
};
