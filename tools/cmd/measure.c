/* SPDX-License-Identifier: MIT */
#include <unistd.h>

#include "base/choice.h"
#include "base/output-file.h"
#include "cmd/command.h"
#include "measure/measure.h"

#define DEFAULT_RUNS 10
#define MAX_RUNS 10000

static const struct format {
	const char *name;
	measurement_writer *write;
} formats[] = { { "table", output_measurement_table }, { "json", output_measurement_json } };

struct request {
	const struct format *format;
	char *output, *baseline, *prepare;
	uint64_t runs;
};

static int measure(const struct request *request, char **arguments, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);
	int status = measure_command(
		&(struct measure_request){ arguments, request->baseline, request->prepare,
					   request->runs, request->format->write, request->output },
		out, error);

	if (status < 0)
		return -1;
	return output_file_write(request->output, out, error) ? status : -1;
}

/* Before the command runs, since that may take long and change things. */
static bool check_output(const char *path, GError **error)
{
	g_autofree char *directory = path ? g_path_get_dirname(path) : NULL;

	if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
		return fail(error, "-o names %s, which is a directory", path);
	return !path || !access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : directory, W_OK) ||
	       fail_errno(error, "cannot write %s", path);
}

static bool check_request(struct request *request, char **program, const char *format,
			  const char *runs, GError **error)
{
	if (!*program)
		return fail_usage(error,
				  "name the command to measure: hotorder measure -- COMMAND...");
	if (runs && !request->baseline)
		return fail_usage(error, "--runs needs --baseline: a single build is run once");
	request->format = CHOOSE(formats, "format", format, error);
	return request->format &&
	       (!runs || parse_number(runs, "--runs", 1, MAX_RUNS, &request->runs, error)) &&
	       check_output(request->output, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *format = NULL, *runs = NULL;
	struct request request = { .runs = DEFAULT_RUNS };
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format, "FORMAT", "table (the default) or json"),
		OPTION_TEXT("output", 'o', &request.output, "FILE",
			    "Write to FILE instead of standard output"),
		OPTION_TEXT("baseline", 0, &request.baseline, "PROGRAM",
			    "Compare with this other build, given the same arguments"),
		OPTION_TEXT("runs", 0, &runs, "N",
			    "Time each build N times cold and N times warm (default: 10)"),
		OPTION_TEXT("prepare", 0, &request.prepare, "COMMAND",
			    "Run this shell command before each run"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) program = command_parse(command, arguments, options, NULL, error);
	int status = program && check_request(&request, program, format, runs, error) ?
			     measure(&request, program, error) :
			     -1;

	g_free(request.output);
	g_free(request.baseline);
	g_free(request.prepare);
	return status;
}

const struct command command_measure = {
	.name = "measure",
	.arguments = "[--] COMMAND...",
	.summary = "Count the pages of code that a command executes, or compare two builds",
	.run = run,
	.runs_program = true,
};
