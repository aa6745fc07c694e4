/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "base/file.h"
#include "cmd/command.h"
#include "profile/format.h"
#include "store/merging.h"

static bool add_weighted(struct profile *all, const char *argument, struct symbol_sources *sources,
			 GError **error)
{
	const char *comma = strchr(argument, ',');
	g_autofree char *number = comma ? g_strndup(argument, (size_t)(comma - argument)) : NULL;
	uint64_t weight;

	if (!comma)
		return fail_usage(error, "--weighted takes WEIGHT,INPUT, such as 3,%s", argument);
	return parse_number(number, "the weight", 1, MAX_RUN_WEIGHT, &weight, error) &&
	       merging_add(all, comma + 1, weight, sources, error);
}

static bool merge(char **plain, char **weighted, char **symbols, const char *output, GError **error)
{
	g_autoptr(SymbolSources) sources = symbol_sources_new(symbols, error);
	g_autoptr(Profile) all = profile_new();
	bool is_in_place = false;

	if (!sources)
		return false;
	for (; weighted && *weighted; weighted++)
		if (!add_weighted(all, *weighted, sources, error))
			return false;
	for (; *plain; plain++) {
		if (!is_in_place && directory_is_same(*plain, output))
			is_in_place = true;
		else if (!merging_add(all, *plain, 1, sources, error))
			return false;
	}
	if (!is_in_place && g_file_test(output, G_FILE_TEST_IS_DIR))
		return fail(
			error,
			"%s is a directory; to add to it, name it as an input too, with no weight",
			output);
	return is_in_place ? merging_add_to_directory(all, output, error) :
			     merging_write(all, output, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *output = NULL;
	g_auto(GStrv) weighted = NULL, symbols = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT(
			"output", 'o', &output, "FILE",
			"Write the profile to FILE (- for standard output), or add to an input directory"),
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
