/* SPDX-License-Identifier: MIT */
#include "output/log/request.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/progress.h"
#include "log/set.h"
#include "output/log/printer.h"

static const struct log_format {
	const char *name;
	struct printer *(*new_printer)(struct log_run *run, FILE *stream, GString *out);
	bool merges_threads;
} formats[] = { { "classic", classic_printer_new, false },
		{ "tree", tree_printer_new, false },
		{ "timeline", timeline_printer_new, true } };

/* The numbers of --run or of --thread, and which of them have been met. */
struct wish {
	const char *option;
	const GArray *numbers;
	bool *is_met;
};

struct printing {
	const struct log_request *request;
	struct wish runs, threads;
	bool has_headings, has_matched, has_calls;
	int write_errno;
};

const struct log_format *log_format_find(const char *name, GError **error)
{
	return CHOOSE(formats, "format", name, error);
}

static bool is_wished(struct wish *wish, uint64_t number, uint64_t alias)
{
	bool any = !wish->numbers->len;

	for (guint i = 0; i < wish->numbers->len; i++) {
		uint64_t each = g_array_index(wish->numbers, uint64_t, i);

		if (each == number || each == alias)
			any = wish->is_met[i] = true;
	}
	return any;
}

static void warn_of_unmet(const struct wish *wish)
{
	for (guint i = 0; i < wish->numbers->len; i++)
		if (!wish->is_met[i])
			say("warning: nothing matches %s %" PRIu64, wish->option,
			    g_array_index(wish->numbers, uint64_t, i));
}

static void print_in_turn(struct printing *printing, struct printer *printer,
			  const GPtrArray *threads)
{
	struct log_filter *filter = log_filter_new(printer->run, &printing->request->selection);

	for (guint i = 0; i < threads->len && !printer->sink.is_done; i++) {
		printer->thread = threads->pdata[i];
		if (printing->has_headings)
			printer_put_heading(printer);
		printing->has_calls |= log_filter_replay(filter, printer->thread, &printer->sink);
		if (printer->finish)
			printer->finish(printer);
		printer_put_ending(printer, G_MAXUINT);
	}
	log_filter_free(filter);
}

static GPtrArray *choose_threads(struct printing *printing, const struct log_run *run)
{
	GPtrArray *threads = g_ptr_array_new();

	for (guint i = 0; i < run->threads->len; i++) {
		const struct log_thread *thread = log_thread_at(run, i);

		if (is_wished(&printing->threads, thread->number, thread->tid))
			g_ptr_array_add(threads, (void *)thread);
	}
	printing->has_matched |= threads->len > 0;
	return threads;
}

static bool print_run(struct log_run *run, void *context)
{
	struct printing *printing = context;
	const struct log_request *request = printing->request;
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(GPtrArray) threads = NULL;
	struct printer *printer;

	if (!is_wished(&printing->runs, run->number, 0))
		return true;
	printer = request->format->new_printer(run, stdout, out);
	printer->has_timestamps = request->has_timestamps;
	threads = choose_threads(printing, run);
	if (!request->format->merges_threads)
		print_in_turn(printing, printer, threads);
	else if (threads->len)
		printing->has_calls |= timeline_print(printer, threads, &request->selection);
	printer_put_unlogged(printer);
	printer_flush(printer);
	printing->write_errno = printer->write_errno;
	printer_free(printer);
	return !printing->write_errno;
}

static bool require_times(const struct log_set *set, const char *option, const char *otherwise,
			  GError **error)
{
	log_set_warn_of_untimed(set, otherwise);
	return set->timed_runs || fail(error, "%s needs times; record with --log=timed", option);
}

static bool check_times(const struct log_request *request, const struct log_set *set,
			GError **error)
{
	if (request->selection.least_ns)
		return require_times(set, "--min-duration", "no call there passes --min-duration",
				     error);
	if (request->format->merges_threads)
		return require_times(set, "--format timeline",
				     "their threads come one after another", error);
	return !request->has_timestamps ||
	       require_times(set, "--timestamps", "their timestamps are blank", error);
}

static bool print_logs(const struct log_request *request, const struct log_set *set, GError **error)
{
	g_autofree bool *met_runs = g_new0(bool, request->runs->len);
	g_autofree bool *met_threads = g_new0(bool, request->threads->len);
	struct printing printing = { request,
				     { "--run", request->runs, met_runs },
				     .threads = { "--thread", request->threads, met_threads } };
	struct stat status;
	bool is_whole;

	signal(SIGPIPE, SIG_IGN);
	setvbuf(stdout, NULL, _IONBF, 0);
	printing.has_headings = set->threads > 1 || set->runs > 1 ||
				(request->selection.has_tail && !request->selection.tail);
	/* A pager or the terminal itself shows how far we have come. */
	if (!fstat(STDOUT_FILENO, &status) && S_ISREG(status.st_mode))
		progress_begin("writing the log", set->calls);
	is_whole = log_set_visit(set, print_run, &printing, error);
	progress_end();
	clearerr(stdout);
	errno = printing.write_errno;
	if (is_whole && errno && errno != EPIPE)
		return fail_errno(error, "cannot write to standard output");
	if (is_whole && !printing.has_matched && (request->runs->len || request->threads->len))
		return fail(error, "no thread matches; `hotorder log --tail 0` lists them");
	if (is_whole && !printing.write_errno) {
		warn_of_unmet(&printing.runs);
		warn_of_unmet(&printing.threads);
	}
	if (is_whole && !printing.write_errno && set->calls && !printing.has_calls)
		say("no call passes the filters; `hotorder report` lists the functions, and globs need quotes");
	return is_whole;
}

bool log_print(const struct log_request *request, const char *const *inputs, GError **error)
{
	g_auto(LogSet) set = { 0 };

	log_set_init(&set, inputs);
	return log_set_require(&set, "`hotorder log`", error) &&
	       check_times(request, &set, error) && print_logs(request, &set, error);
}
