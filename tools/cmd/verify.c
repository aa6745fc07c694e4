/* SPDX-License-Identifier: MIT */
#include "arch/registers.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "cmd/record-release.h"
#include "output/report/verdict.h"
#include "record/trial-run.h"

#define DEFAULT_THRESHOLD 10
#define DEFAULT_BUDGET 25

/* Ends the arguments at "--", and returns those after it. */
static char **split_off_command(char **arguments)
{
	while (*arguments && !g_str_equal(*arguments, "--"))
		arguments++;
	if (!*arguments)
		return arguments;
	*arguments = NULL;
	return arguments + 1;
}

static bool check_trial(struct trial_request *request, const struct release_options *release,
			const char *budget, GError **error)
{
	const char *extra = request->output ? "-o" :
			    budget	    ? "--budget" :
					      release_options_extra(release);

	if (*request->command && release->pid)
		return fail_usage(error, "give -p or a command, not both");
	if (!*request->command && !release->pid)
		return !extra ||
		       fail_usage(error, "%s needs a run to check: add -- COMMAND, or -p PID",
				  extra);
	return (arch_can_trace || fail(error, "a run can be checked only on x86-64")) &&
	       release_options_apply(release, &request->settings, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_auto(FitOptions) fit = { 0 };
	g_auto(ReleaseOptions) release = { 0 };
	g_autofree char *threshold_text = NULL, *budget = NULL, *format = NULL, *output = NULL;
	const GOptionEntry options[] = {
		FIT_OPTION_ENTRIES(fit),
		OPTION_TEXT("threshold", 0, &threshold_text, "PERCENT",
			    "Fail if the best order would save more than this (default: 10)"),
		OPTION_TEXT("format", 0, &format, "FORMAT", "table (the default) or json"),
		OPTION_TEXT(
			"budget", 0, &budget, "PERCENT",
			"Fail if a run needs this many more windows than predicted (default: 25)"),
		OPTION_TEXT("output", 'o', &output, "DIR", "Keep the run's recording in DIR"),
		OPTION_TEXT("pid", 'p', &release.pid, "PID",
			    "Check a running process, until Ctrl-C"),
		OPTION_TEXT("duration", 0, &release.duration, "SECONDS",
			    "Stop recording the run after this long"),
		OPTION_LIST("skip", 0, &release.skipped, "GLOB",
			    "Leave the code of these functions alone"),
		OPTION_FLAG("traps", 0, &release.traps, "Record the run with traps"),
		G_OPTION_ENTRY_NULL,
	};
	struct trial_request request = { .command = split_off_command(arguments), .input = &input };
	g_auto(GStrv) rest =
		command_parse(command, arguments, options, input_option_entries(&input), error);
	bool is_json = false;
	g_auto(Fitting) fitting = { 0 };
	g_auto(Trial) trial = { .budget = DEFAULT_BUDGET };
	g_auto(Judgement) judgement = { 0 };
	double threshold = DEFAULT_THRESHOLD;

	if (!rest || !parse_format(format, &is_json, error) ||
	    !parse_percent(threshold_text, "--threshold", 100, &threshold, error) ||
	    !parse_percent(budget, "--budget", MAX_BUDGET, &trial.budget, error))
		return -1;
	/* "--" may also come before a binary whose name begins with a dash. */
	fit.binary = *rest || !*request.command ? *rest : *request.command++;
	if (!fit.binary || (*rest && rest[1]))
		return fail_usage(
			error, "name one binary to check: hotorder verify BINARY [-- COMMAND...]");
	request.output = output;
	request.reserves_output = is_json;
	if (!check_trial(&request, &release, budget, error) ||
	    !input_fit(&fitting, &input, &fit, error) ||
	    ((*request.command || release.pid) && !trial_run(&trial, &fitting, &request, error)))
		return -1;
	judgement_make(&judgement, &fitting, threshold, trial.strays ? &trial : NULL);
	(is_json ? output_verdict_json : output_verdict_table)(&judgement);
	return judgement.passed ? 0 : 1;
}

const struct command command_verify = {
	.name = "verify",
	.arguments = "BINARY [-- COMMAND...]",
	.summary = "Check that a binary is as well ordered as it could be, and say why if not",
	.run = run,
};
