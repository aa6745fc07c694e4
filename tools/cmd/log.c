/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "cmd/command.h"
#include "cmd/input.h"
#include "output/log/request.h"

/* The options that need parsing, as they were typed. */
struct option_texts {
	char *format, *tail, *depth, *least;
	char **runs, **threads;
};

static bool parse_duration(const char *text, uint64_t *ns, GError **error)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	char *unit;
	double amount = g_ascii_strtod(text, &unit);

	for (size_t i = 0; g_ascii_isdigit(*text) && i < G_N_ELEMENTS(units); i++) {
		if (!strcmp(unit, units[i]) && amount < (double)INT64_MAX) {
			*ns = (uint64_t)amount;
			return true;
		}
		amount *= 1000;
	}
	return fail_usage(error,
			  "--min-duration is \"%s\"; use a number and ns, us, ms or s, as in 1.5ms",
			  text);
}

static bool parse_optional(const char *text, const char *option, uint64_t least, uint64_t *number,
			   GError **error)
{
	return !text || parse_number(text, option, least, INT64_MAX, number, error);
}

static bool parse_each(char **texts, const char *option, GArray *numbers, GError **error)
{
	for (; texts && *texts; texts++) {
		uint64_t number;

		if (!parse_number(*texts, option, 1, INT64_MAX, &number, error))
			return false;
		g_array_append_val(numbers, number);
	}
	return true;
}

static bool parse_request(struct log_request *request, const struct option_texts *texts,
			  GError **error)
{
	struct log_selection *selection = &request->selection;

	selection->has_tail = texts->tail;
	request->format = log_format_find(texts->format, error);
	return request->format &&
	       parse_optional(texts->tail, "--tail", 0, &selection->tail, error) &&
	       parse_each(texts->runs, "--run", request->runs, error) &&
	       parse_each(texts->threads, "--thread", request->threads, error) &&
	       parse_optional(texts->depth, "--depth", 1, &selection->depth, error) &&
	       (!texts->least || parse_duration(texts->least, &selection->least_ns, error));
}

static bool open_and_print(const struct log_request *request, const struct input_options *input,
			   GError **error)
{
	g_autoptr(Profile) profile = input_read(input, error);

	if (!profile)
		return false;
	warn_of_losses(profile);
	return log_print(request, input_paths(input), error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autofree char *format = NULL, *tail = NULL, *depth = NULL, *least = NULL;
	g_auto(GStrv) functions = NULL, modules = NULL, under = NULL, runs = NULL, threads = NULL;
	g_autoptr(GArray) run_numbers = g_array_new(false, false, sizeof(uint64_t));
	g_autoptr(GArray) thread_numbers = g_array_new(false, false, sizeof(uint64_t));
	gboolean has_timestamps = false;
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format, "FORMAT",
			    "classic (the default), tree, or timeline, which merges the threads"),
		OPTION_FLAG("timestamps", 0, &has_timestamps,
			    "Start each line with the time of its call"),
		OPTION_TEXT("tail", 0, &tail, "N", "Show only the last N calls of each thread"),
		OPTION_LIST("run", 0, &runs, "N", "Show only these runs"),
		OPTION_LIST("thread", 0, &threads, "N",
			    "Show only the threads with these numbers or TIDs"),
		OPTION_LIST("function", 0, &functions, "GLOB",
			    "Show only calls to these functions"),
		OPTION_LIST("under", 0, &under, "GLOB",
			    "Show only these functions and all that they call"),
		OPTION_LIST("module", 0, &modules, "GLOB", "Show only calls into these modules"),
		OPTION_TEXT("depth", 0, &depth, "N", "Show only the outermost N levels"),
		OPTION_TEXT("min-duration", 0, &least, "TIME",
			    "Show only calls that took at least TIME, such as 10us"),
		G_OPTION_ENTRY_NULL,
	};
	struct log_request request;

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	request = (struct log_request){
		.selection = { .functions = functions, .modules = modules, .under = under },
		.runs = run_numbers,
		.threads = thread_numbers,
		.has_timestamps = has_timestamps,
	};
	if (!parse_request(&request,
			   &(struct option_texts){ format, tail, depth, least, runs, threads },
			   error))
		return -1;
	return open_and_print(&request, &input, error) ? 0 : -1;
}

const struct command command_log = {
	.name = "log",
	.summary = "Print every call that `record --log` kept",
	.run = run,
};
