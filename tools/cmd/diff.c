/* SPDX-License-Identifier: MIT */
#include "output/report/diff.h"

#include "cmd/command.h"
#include "cmd/input.h"

static bool read_side(struct fitting *side, char *path, char **symbols,
		      const struct fit_options *fit, GError **error)
{
	const struct input_options input = { (char *[]){ path, NULL }, symbols };

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return fail(error, "there is no %s; name a data directory or a profile", path);
	if (fit->binary)
		return input_fit(side, &input, fit, error);
	side->profile = input_read(&input, error);
	return side->profile;
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(FitOptions) fit = { 0 };
	g_autofree char *binary = NULL, *format = NULL;
	g_auto(GStrv) symbols = NULL;
	gboolean checks = false;
	const GOptionEntry options[] = {
		OPTION_TEXT("binary", 0, &binary, "FILE",
			    "Say what retraining would save in this release"),
		FIT_OPTION_ENTRIES(fit),
		OPTION_LIST("symbols", 0, &symbols, "FILE|DIR",
			    "Look here for binaries that were moved, stripped or rebuilt"),
		OPTION_TEXT("format", 0, &format, "FORMAT", "table (the default) or json"),
		OPTION_FLAG("check", 0, &checks, "Exit 1 if retraining would improve the order"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) paths = command_parse(command, arguments, options, NULL, error);
	bool is_json = false;
	g_auto(Fitting) old = { 0 }, new = { 0 };
	g_auto(Difference) difference = { 0 };

	if (!paths || !parse_format(format, &is_json, error))
		return -1;
	if (g_strv_length(paths) != 2)
		return fail_usage(error, "name two profiles: hotorder diff OLD NEW");
	if (!binary && (fit.link_map || fit.modules || fit.only_modules))
		return fail_usage(error, "--module, --only-modules and --link-map need --binary");
	fit.binary = binary;
	if (!read_side(&old, paths[0], symbols, &fit, error) ||
	    !read_side(&new, paths[1], symbols, &fit, error))
		return -1;
	difference_find(&difference, old.profile, new.profile);
	if (binary)
		difference_weigh(&difference, &old, &new);
	(is_json ? output_diff_json : output_diff_table)(&difference);
	return checks && difference.improves;
}

const struct command command_diff = {
	.name = "diff",
	.arguments = "OLD NEW",
	.summary = "List the functions that came and went between two profiles",
	.run = run,
};
