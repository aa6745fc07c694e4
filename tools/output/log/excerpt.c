/* SPDX-License-Identifier: MIT */
/*
 * The threads share the size out: each gets all that it needs, up to a level
 * that is the same for all. One that needs more keeps its start and its end.
 * The time that this takes follows the size, and not the length of the log.
 */
#include "output/log/excerpt.h"

#include "base/text.h"
#include "log/files.h"
#include "output/log/printer.h"

#define MAX_RUNS 256
#define SHORTEST_LINE (sizeof("f, id=1, call count = 1\n") - 1)
#define CUT_FACTOR 4 /* text that cannot be whole need not be long */
#define LEAST_SHARE 512
#define MAX_OPEN_LINES 256

struct excerpt {
	GString *out;
	const struct folder *directory;
	GPtrArray *stems;
	guint first_run;
	char *command;
	size_t share;
	bool has_headings;
};

/* Looks at a thread's lines as the printer would write them. */
struct gauge {
	struct log_sink sink;
	struct printer *printer;
	GArray *lengths;
	size_t total;
	/* When printing the start: */
	uint64_t calls, most_calls, lost;
	size_t most_bytes;
};

static void measure_call(struct log_sink *sink, const struct log_call *call)
{
	struct gauge *gauge = (struct gauge *)sink;
	uint32_t length;

	if (call->is_resumed)
		return;
	length = (uint32_t)classic_line_length(gauge->printer, call);
	gauge->total += length;
	if (gauge->lengths)
		g_array_append_val(gauge->lengths, length);
}

static size_t measure(struct printer *printer, uint64_t skip, GArray *lengths)
{
	struct gauge gauge = { .sink.enter = measure_call, .printer = printer, .lengths = lengths };

	log_replay(printer->run, printer->thread, skip, &gauge.sink);
	return gauge.total;
}

static int compare_sizes(const void *a, const void *b)
{
	return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

static GArray *measure_threads(const struct excerpt *excerpt, size_t bytes)
{
	GArray *sizes = g_array_new(false, false, sizeof(size_t));
	uint64_t affordable = 4 * bytes / SHORTEST_LINE;

	for (guint i = excerpt->first_run; i < excerpt->stems->len; i++) {
		g_autoptr(LogRun) run =
			log_run_open(excerpt->directory, excerpt->stems->pdata[i], 0);
		struct printer *printer = classic_printer_new(run, NULL, NULL);

		for (guint index = 0; index < run->threads->len; index++) {
			size_t size = SIZE_MAX;

			printer->thread = log_thread_at(run, index);
			if (printer->thread->calls <= MIN(affordable, bytes / SHORTEST_LINE)) {
				affordable -= printer->thread->calls;
				size = measure(printer, 0, NULL);
			}
			g_array_append_val(sizes, size);
		}
		printer_free(printer);
	}
	g_array_sort(sizes, compare_sizes);
	return sizes;
}

static size_t find_share(const GArray *sizes, size_t bytes)
{
	size_t total = 0;

	for (guint i = 0; i < sizes->len && total <= bytes; i++)
		total += MIN(g_array_index(sizes, size_t, i), bytes + 1);
	if (total > bytes)
		bytes /= CUT_FACTOR;
	for (guint i = 0; i < sizes->len; i++) {
		if (g_array_index(sizes, size_t, i) > bytes / (sizes->len - i))
			return MAX(bytes / (sizes->len - i), LEAST_SHARE);
		bytes -= g_array_index(sizes, size_t, i);
	}
	return sizes->len ? g_array_index(sizes, size_t, sizes->len - 1) + bytes : 0;
}

/* How many calls come before the end that is kept. The last line is kept whatever its length. */
static uint64_t find_tail(struct printer *printer, size_t share)
{
	uint64_t calls = printer->thread->calls;
	uint64_t skip = calls > share / SHORTEST_LINE ? calls - share / 2 / SHORTEST_LINE : 0;
	g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(uint32_t));
	size_t total = measure(printer, skip, lengths);

	if (!skip && total <= share)
		return 0;
	for (guint i = 0; i + 1 < lengths->len && total > share / 2; i++, skip++)
		total -= g_array_index(lengths, uint32_t, i);
	return skip;
}

static void print_early_call(struct log_sink *sink, const struct log_call *call)
{
	struct gauge *gauge = (struct gauge *)sink;

	if (call->is_resumed)
		return;
	gauge->total += classic_line_length(gauge->printer, call);
	sink->is_done |= gauge->total > gauge->most_bytes || gauge->calls == gauge->most_calls;
	if (sink->is_done)
		return;
	gauge->calls++;
	gauge->printer->sink.enter(&gauge->printer->sink, call);
}

static void print_early_loss(struct log_sink *sink, const struct log_loss *loss)
{
	struct gauge *gauge = (struct gauge *)sink;

	gauge->lost += loss->calls;
	printer_put_loss(gauge->printer, loss);
}

static void print_start(const struct excerpt *excerpt, struct printer *printer, uint64_t tail)
{
	struct gauge gauge = { .sink = { .enter = print_early_call, .lose = print_early_loss },
			       .printer = printer,
			       .most_calls = tail,
			       .most_bytes = excerpt->share / 2 };

	log_replay(printer->run, printer->thread, 0, &gauge.sink);
	g_string_append_printf(
		excerpt->out, "# %" PRIu64 " calls cut here; `%s` prints them%s\n",
		tail - gauge.calls, excerpt->command,
		gauge.lost < printer->thread->lost ? ", and shows where others were lost" : "");
}

static void print_run(const struct excerpt *excerpt, guint index)
{
	g_autoptr(LogRun) run =
		log_run_open(excerpt->directory, excerpt->stems->pdata[index], index + 1);
	struct printer *printer = classic_printer_new(run, NULL, excerpt->out);

	for (guint i = 0; i < run->threads->len; i++) {
		uint64_t tail;

		printer->thread = log_thread_at(run, i);
		tail = find_tail(printer, excerpt->share);
		if (excerpt->has_headings)
			printer_put_heading(printer);
		if (tail)
			print_start(excerpt, printer, tail);
		log_replay(run, printer->thread, tail, &printer->sink);
		printer_put_ending(printer, MAX_OPEN_LINES);
	}
	printer_put_unlogged(printer);
	if (run->damage) {
		g_string_append(excerpt->out, "# ");
		text_append_printable(excerpt->out, run->damage->message);
		g_string_append_c(excerpt->out, '\n');
	}
	printer_free(printer);
}

void output_log_excerpt(GString *out, const struct folder *directory, size_t bytes)
{
	g_autoptr(GPtrArray) stems = logs_list(directory);
	g_autofree char *path = g_canonicalize_filename(directory->path, NULL);
	g_autofree char *quoted = text_for_shell(path);
	g_autofree char *printable = text_printable(quoted);
	g_autofree char *command = g_strconcat("hotorder log -i ", printable, NULL);
	struct excerpt excerpt = { out, directory, stems, stems->len - MIN(stems->len, MAX_RUNS),
				   .command = command };
	g_autoptr(GArray) sizes = measure_threads(&excerpt, bytes);

	excerpt.share = find_share(sizes, bytes);
	excerpt.has_headings = sizes->len > 1 || stems->len > 1;
	if (excerpt.first_run)
		g_string_append_printf(out, "# %s cut here; `%s` prints them\n",
				       COUNTED(excerpt.first_run, "earlier run"), command);
	for (guint i = excerpt.first_run; i < stems->len; i++)
		print_run(&excerpt, i);
}
