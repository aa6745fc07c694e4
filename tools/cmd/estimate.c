/* SPDX-License-Identifier: MIT */
#include "base/output-file.h"
#include "cmd/command.h"
#include "measure/savings.h"

static bool write_estimate(const struct measured_build *build, bool is_json, const char *output,
			   GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);
	struct estimate estimate;

	if (!build->measurement.modules->len || !build->breakdown.memory.modules)
		return fail(error, "no process of %s could be looked into",
			    build->measurement.program);
	if (!build->count.executable)
		return fail(error, "the executable of %s could not be read",
			    build->measurement.program);
	measured_build_say_failure(build);
	estimate = savings_estimate(build);
	if (is_json)
		json_append(out, estimate_json(&estimate));
	else
		output_estimate_table(out, &estimate);
	g_array_unref(estimate.modules);
	return output_file_write(output, out, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *format = NULL, *output = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format, "FORMAT", "table (the default) or json"),
		OPTION_TEXT("output", 'o', &output, "FILE",
			    "Write to FILE instead of standard output"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) program = command_parse(command, arguments, options, NULL, error);
	g_autoptr(MeasuredBuild) build = NULL;
	struct measure_request request = measure_request_new();
	bool is_json = false;

	if (!program || !parse_format(format, &is_json, error) || !output_file_check(output, error))
		return -1;
	if (!*program)
		return fail_usage(error, "name the command: hotorder estimate -- COMMAND...");
	request.output = output;
	build = measure_command(&request, program, error);
	return build && write_estimate(build, is_json, output, error) ? build->status : -1;
}

const struct command command_estimate = {
	.name = "estimate",
	.arguments = "[--] COMMAND...",
	.summary = "Say what ordering would save of any program, with no set-up",
	.run = run,
	.runs_program = true,
};
