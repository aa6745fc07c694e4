/* SPDX-License-Identifier: MIT */
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/output-file.h"
#include "cmd/command.h"
#include "measure/baseline.h"
#include "measure/command-list.h"
#include "measure/measure.h"
#include "output/report/measured-list.h"
#include "process/process-info.h"

#define DEFAULT_RUNS 10
#define MAX_RUNS 10000

typedef struct options {
	struct measure_request request;
	char *format, *runs, *budget, *commands, *pid;
} Options;

static void options_clear(struct options *options)
{
	char *texts[] = { options->request.baseline,
			  options->request.prepare,
			  options->request.output,
			  options->format,
			  options->runs,
			  options->budget,
			  options->commands,
			  options->pid };

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		g_free(texts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static int measure_process(const char *text, bool is_json, GString *out, GError **error)
{
	g_auto(Breakdown) breakdown = { 0 };
	json_object *top;
	uint64_t process;

	if (!parse_number(text, "-p", 1, INT32_MAX, &process, error))
		return -1;
	if (!breakdown_sample(&breakdown, process_live_thread((pid_t)process), error)) {
		g_prefix_error(error, "process %s is another user's, or not dumpable: ", text);
		return -1;
	}
	if (!breakdown.memory.modules) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
			    "there is no process %s, or it has no memory of its own", text);
		return -1;
	}
	if (is_json) {
		top = json_object_new_object();
		json_object_object_add(top, "memory", memory_json(&breakdown.memory));
		json_append(out, top);
	} else {
		output_memory_table(out, &breakdown.memory);
	}
	return 0;
}

/* Times are too noisy to fail a build by. */
static bool is_over_budget(const GPtrArray *list, double budget)
{
	const struct measured_need old = measured_list_mean(list, true);
	const struct measured_need new = measured_list_mean(list, false);
	const struct {
		const char *what;
		double growth;
	} figures[] = { { "pages", new.pages / old.pages },
			{ "windows", new.windows / old.windows },
			{ "peak memory", new.peak_kib / old.peak_kib } };
	bool is_over = false;

	for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
		const double percent = 100 * (figures[i].growth - 1);

		if (isnan(percent))
			say("the %s could not be measured, so the budget is not met",
			    figures[i].what);
		else if (percent > budget)
			say("it needs %.1f%% more %s than the baseline; the budget is %g%%",
			    percent, figures[i].what, budget);
		is_over |= isnan(percent) || percent > budget;
	}
	return is_over;
}

/* Returns the first status that is not 0. A signal ends the list. */
static int measure_all(const struct options *options, const GPtrArray *commands, GPtrArray *builds,
		       GError **error)
{
	int status = 0;

	for (guint i = 0; i < commands->len; i++) {
		struct measured_build *build =
			measure_command(&options->request, commands->pdata[i], error);

		if (!build)
			return -1;
		g_ptr_array_add(builds, build);
		if (options->commands)
			measured_build_say_failure(build);
		status = status ? status : build->status;
		if (build->status <= 128)
			continue;
		if (i + 1 < commands->len)
			say("so the rest of %s is not measured", options->commands);
		return build->status;
	}
	return status;
}

/* Asked afterwards, when its writer has had time. */
static void warn_of_unread_pipe(void)
{
	int waiting = 0;

	if (lseek(STDIN_FILENO, 0, SEEK_CUR) < 0 && !isatty(STDIN_FILENO) &&
	    !ioctl(STDIN_FILENO, FIONREAD, &waiting) && waiting)
		say("warning: the runs had no input, since a pipe can be read only once; use < FILE");
}

static int measure_commands(const struct options *options, char **program, bool is_json,
			    GString *out, GError **error)
{
	g_autoptr(GPtrArray) commands = NULL, list = g_ptr_array_new();
	g_autoptr(GPtrArray) builds =
		g_ptr_array_new_with_free_func((GDestroyNotify)measured_build_free);
	double budget = 0;
	int status;

	if (!parse_percent(options->budget, "--budget", MAX_BUDGET, &budget, error))
		return -1;
	commands = *program ? g_ptr_array_new() : command_list_read(options->commands, error);
	if (*program)
		g_ptr_array_add(commands, program);
	if (!commands || !baseline_check(options->request.baseline, commands, error))
		return -1;
	status = measure_all(options, commands, builds, error);
	if (status < 0)
		return -1;
	if (options->request.baseline)
		warn_of_unread_pipe();
	for (guint i = 0; i < builds->len; i++)
		g_ptr_array_add(list, &((struct measured_build *)builds->pdata[i])->measurement);
	if (is_json)
		json_append(out,
			    *program ? measurement_json(list->pdata[0]) : measured_list_json(list));
	else if (*program)
		output_measurement_table(out, list->pdata[0]);
	else
		output_measured_list_table(out, list);
	return options->budget && is_over_budget(list, budget) && !status ? 1 : status;
}

static bool check_options(struct options *options, char **program, GError **error)
{
	struct measure_request *request = &options->request;
	const int subjects =
		(*program != NULL) + (options->commands != NULL) + (options->pid != NULL);

	if (!subjects)
		return fail_usage(error,
				  "name the command to measure: hotorder measure -- COMMAND...");
	if (subjects > 1)
		return fail_usage(error, "give only one of a command, --commands and -p");
	if (options->pid && (request->baseline || request->prepare))
		return fail_usage(error, "--baseline and --prepare need a command, not -p");
	if (options->runs && !request->baseline)
		return fail_usage(error, "--runs needs --baseline: a single build is run once");
	if (options->budget && !request->baseline)
		return fail_usage(error, "--budget needs a --baseline to compare with");
	if (file_is_same(options->commands, request->output))
		return fail(error, "-o %s would overwrite the commands; name another file",
			    request->output);
	request->runs = DEFAULT_RUNS;
	return (!options->runs ||
		parse_number(options->runs, "--runs", 1, MAX_RUNS, &request->runs, error)) &&
	       output_file_check(request->output, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(Options) options = { .request = measure_request_new() };
	const GOptionEntry entries[] = {
		OPTION_TEXT("format", 0, &options.format, "FORMAT", "table (the default) or json"),
		OPTION_TEXT("output", 'o', &options.request.output, "FILE",
			    "Write to FILE instead of standard output"),
		OPTION_TEXT("commands", 0, &options.commands, "FILE",
			    "Measure the command on each line, and give the mean"),
		OPTION_TEXT("pid", 'p', &options.pid, "PID",
			    "Show the memory of a running process, without stopping it"),
		OPTION_TEXT("baseline", 0, &options.request.baseline, "PROGRAM",
			    "Compare with this other build of the program, or of a library"),
		OPTION_TEXT("budget", 0, &options.budget, "PERCENT",
			    "Exit 1 if it needs this much more than the baseline"),
		OPTION_TEXT("runs", 0, &options.runs, "N",
			    "Time and weigh each build N times (default: 10)"),
		OPTION_TEXT("prepare", 0, &options.request.prepare, "COMMAND",
			    "Run this shell command before each run"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) program = command_parse(command, arguments, entries, NULL, error);
	bool is_json = false;
	g_autoptr(GString) out = g_string_new(NULL);
	int status;

	if (!program || !parse_format(options.format, &is_json, error) ||
	    !check_options(&options, program, error))
		return -1;
	status = options.pid ? measure_process(options.pid, is_json, out, error) :
			       measure_commands(&options, program, is_json, out, error);
	return status >= 0 && output_file_write(options.request.output, out, error) ? status : -1;
}

const struct command command_measure = {
	.name = "measure",
	.arguments = "[--] COMMAND...",
	.summary = "Show the code and the memory that a command needs, or compare two builds",
	.run = run,
	.runs_program = true,
};
