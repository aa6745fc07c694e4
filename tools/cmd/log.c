/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/progress.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "log/filter.h"
#include "log/set.h"
#include "output/log/printer.h"

static const struct format {
	const char *name;
	struct printer *(*new_printer)(struct log_run *run, FILE *stream, GString *out);
} formats[] = { { "classic", classic_printer_new }, { "tree", tree_printer_new } };

struct request {
	const struct format *format;
	struct log_selection selection;
	uint64_t run, thread; /* 0 for all */
	bool has_headings, has_matched, has_calls;
	int write_errno;
};

/* The options that need parsing, as they were typed. */
struct option_texts {
	char *format, *tail, *run, *thread, *depth, *least;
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

static bool parse_request(struct request *request, const struct option_texts *texts, GError **error)
{
	struct log_selection *selection = &request->selection;

	selection->has_tail = texts->tail;
	request->format = CHOOSE(formats, "format", texts->format, error);
	return request->format &&
	       parse_optional(texts->tail, "--tail", 0, &selection->tail, error) &&
	       parse_optional(texts->run, "--run", 1, &request->run, error) &&
	       parse_optional(texts->thread, "--thread", 1, &request->thread, error) &&
	       parse_optional(texts->depth, "--depth", 1, &selection->depth, error) &&
	       (!texts->least || parse_duration(texts->least, &selection->least_ns, error));
}

static void print_thread(struct request *request, struct printer *printer,
			 struct log_filter *filter)
{
	if (request->thread && request->thread != printer->thread->number &&
	    request->thread != printer->thread->tid)
		return;
	request->has_matched = true;
	if (request->has_headings)
		printer_put_heading(printer);
	request->has_calls |= log_filter_replay(filter, printer->thread, &printer->sink);
	if (printer->finish)
		printer->finish(printer);
	printer_put_ending(printer, G_MAXUINT);
}

static bool print_run(struct log_run *run, void *context)
{
	struct request *request = context;
	g_autoptr(GString) out = g_string_new(NULL);
	struct log_filter *filter;
	struct printer *printer;

	if (request->run && request->run != run->number)
		return true;
	printer = request->format->new_printer(run, stdout, out);
	filter = log_filter_new(run, &request->selection);
	for (guint i = 0; i < run->threads->len && !printer->sink.is_done; i++) {
		printer->thread = log_thread_at(run, i);
		print_thread(request, printer, filter);
	}
	printer_put_unlogged(printer);
	printer_flush(printer);
	request->write_errno = printer->write_errno;
	log_filter_free(filter);
	printer_free(printer);
	return !request->write_errno;
}

static bool print_logs(struct request *request, const struct log_set *set, GError **error)
{
	struct stat status;
	bool is_whole;

	if (request->selection.least_ns && !set->timed_runs)
		return fail(error, "--min-duration needs times; record with --log=timed");
	if (request->selection.least_ns)
		log_set_warn_of_untimed(set, "no call there passes --min-duration");
	signal(SIGPIPE, SIG_IGN);
	setvbuf(stdout, NULL, _IONBF, 0);
	request->has_headings = set->threads > 1 || set->runs > 1 ||
				(request->selection.has_tail && !request->selection.tail);
	/* A pager or the terminal itself shows how far we have come. */
	if (!fstat(STDOUT_FILENO, &status) && S_ISREG(status.st_mode))
		progress_begin("writing the log", set->calls);
	is_whole = log_set_visit(set, print_run, request, error);
	progress_end();
	clearerr(stdout);
	errno = request->write_errno;
	if (is_whole && errno && errno != EPIPE)
		return fail_errno(error, "cannot write to standard output");
	if (is_whole && !request->has_matched && (request->run || request->thread))
		return fail(error, "no thread matches; `hotorder log --tail 0` lists them");
	if (is_whole && !errno && set->calls && !request->has_calls)
		say("no call passes the filters; `hotorder report` lists the functions, and globs need quotes");
	return is_whole;
}

static bool open_and_print(struct request *request, const struct input_options *input,
			   GError **error)
{
	g_autoptr(Profile) profile = input_read(input, error);
	g_auto(LogSet) set = { 0 };

	if (!profile)
		return false;
	warn_of_losses(profile);
	input_open_logs(input, &set);
	return log_set_require(&set, "`hotorder log`", error) && print_logs(request, &set, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autofree char *format = NULL, *tail = NULL, *run_number = NULL, *thread = NULL;
	g_autofree char *depth = NULL, *least = NULL;
	g_auto(GStrv) functions = NULL, modules = NULL, under = NULL;
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format, "FORMAT", "classic (the default) or tree"),
		OPTION_TEXT("tail", 0, &tail, "N", "Show only the last N calls of each thread"),
		OPTION_TEXT("run", 0, &run_number, "N", "Show only this run"),
		OPTION_TEXT("thread", 0, &thread, "N",
			    "Show only the thread with this number or TID"),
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
	struct request request;

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	request = (struct request){
		.selection = { .functions = functions, .modules = modules, .under = under }
	};
	return parse_request(
		       &request,
		       &(struct option_texts){ format, tail, run_number, thread, depth, least },
		       error) &&
			       open_and_print(&request, &input, error) ?
		       0 :
		       -1;
}

const struct command command_log = {
	.name = "log",
	.summary = "Print every call that `record --log` kept",
	.run = run,
};
