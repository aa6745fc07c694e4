/* SPDX-License-Identifier: MIT */
#include "output/log/printer.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"

#define FLUSH_BYTES (64 << 10)
#define SECONDS_WIDTH 4
#define FRACTION_WIDTH 9

static void keep_open_calls(struct log_sink *sink, const GArray *functions)
{
	struct printer *printer = (struct printer *)sink;

	g_array_set_size(printer->open_at_end, 0);
	g_array_append_vals(printer->open_at_end, functions->data, functions->len);
}

void printer_init(struct printer *printer, struct log_run *run, FILE *stream, GString *out)
{
	*printer = (struct printer){ .sink.end = keep_open_calls,
				     .stream = stream,
				     .out = out,
				     .run = run,
				     .labels = g_new0(GString *, run->names.functions->len),
				     .open_at_end = g_array_new(false, false, sizeof(uint32_t)) };
}

void printer_free(struct printer *printer)
{
	if (printer->clear)
		printer->clear(printer);
	for (guint i = 0; i < printer->run->names.functions->len; i++)
		if (printer->labels[i])
			g_string_free(printer->labels[i], true);
	g_array_unref(printer->open_at_end);
	g_free(printer->labels);
	g_free(printer);
}

void printer_flush(struct printer *printer)
{
	if (!printer->stream)
		return;
	if (!printer->write_errno &&
	    fwrite(printer->out->str, 1, printer->out->len, printer->stream) < printer->out->len)
		printer->write_errno = errno;
	g_string_truncate(printer->out, 0);
	printer->sink.is_done = printer->write_errno;
}

void printer_pass_on(struct printer *printer)
{
	if (printer->out->len >= FLUSH_BYTES)
		printer_flush(printer);
}

void printer_put_spaces(struct printer *printer, size_t count)
{
	size_t start = printer->out->len;

	g_string_set_size(printer->out, start + count);
	memset(printer->out->str + start, ' ', count);
}

void printer_put_timestamp(struct printer *printer, uint64_t ns, bool is_known)
{
	char text[32], *end = text + sizeof(text), *start = end;
	const size_t width = SECONDS_WIDTH + 1 + FRACTION_WIDTH;

	/* printf would take longer than all else that a line needs. */
	while (is_known && printer->run->header.timed && (ns || end - start < FRACTION_WIDTH + 2)) {
		if (end - start == FRACTION_WIDTH)
			*--start = '.';
		*--start = (char)('0' + ns % 10);
		ns /= 10;
	}
	printer_put_spaces(printer, width - MIN(width, (size_t)(end - start)));
	g_string_append_len(printer->out, start, end - start);
	printer_put_spaces(printer, 2);
}

void printer_put_name(const struct printer *printer, GString *out, uint32_t function)
{
	text_append_printable(out, log_function_display(&printer->run->names, function));
}

void printer_put_heading(struct printer *printer)
{
	const struct log_thread *thread = printer->thread;
	GString *out = printer->out;

	g_string_append_printf(out, "# run %u, thread %u: %s", printer->run->number, thread->number,
			       COUNTED(thread->calls + thread->lost, "call"));
	if (*printer->run->names.program) {
		g_string_append(out, " in ");
		text_append_printable(out, printer->run->names.program);
	}
	if (thread->tid)
		g_string_append_printf(out, " (pid %u, tid %u)", thread->pid, thread->tid);
	if (thread->name) {
		g_string_append(out, ", named ");
		text_append_printable(out, thread->name);
	}
	g_string_append_c(out, '\n');
}

void printer_put_loss(struct printer *printer, const struct log_loss *loss)
{
	if (!loss->calls && loss->is_damage) {
		g_string_append(printer->out, "# some calls may be lost here\n");
		return;
	}
	g_string_append_printf(printer->out, "# %" PRIu64 " %s lost here: %s%s\n", loss->calls,
			       loss->calls == 1 ? "call" : "calls",
			       loss->is_damage ?
				       "the log is damaged" :
				       "the log reached HOTORDER_LOG_LIMIT, or had no more room",
			       loss->is_counted ? "" : "; the counts below leave them out");
}

struct repeat {
	uint32_t function, times;
};

static GArray *fold_recursion(const GArray *functions)
{
	GArray *repeats = g_array_new(false, false, sizeof(struct repeat));

	for (guint i = 0; i < functions->len; i++) {
		struct repeat next = { g_array_index(functions, uint32_t, i), 1 };

		if (i && g_array_index(functions, uint32_t, i - 1) == next.function)
			g_array_index(repeats, struct repeat, repeats->len - 1).times++;
		else
			g_array_append_val(repeats, next);
	}
	return repeats;
}

/* A name that neither the program nor its main thread had shows an exec that was not logged. */
static bool died_as_another(const struct log_run *run)
{
	const char *name = run->death.other_name;

	for (guint i = 0; i < run->threads->len; i++)
		if (log_thread_at(run, i)->tid == run->death.pid &&
		    !g_strcmp0(log_thread_at(run, i)->name, name))
			return false;
	return *name && strncmp(name, run->names.program, THREAD_NAME_BYTES - 1) != 0;
}

/* A thread that had begun to exit may be the one that crashed. */
static bool was_killed(const struct printer *printer)
{
	const struct log_death *death = &printer->run->death;
	const struct log_thread *thread = printer->thread;

	return death->signal && thread->pid == death->pid &&
	       (thread->end != THREAD_ENDED || thread->tid == death->tid ||
		thread->tid == death->pid);
}

static void put_signal(struct printer *printer)
{
	const struct log_death *death = &printer->run->death;
	GString *out = printer->out;

	g_string_append_printf(out, "# the process was ended by signal %u (%s)", death->signal,
			       strsignal((int)death->signal));
	if (died_as_another(printer->run)) {
		g_string_append(out, ", and was called ");
		text_append_printable(out, death->other_name);
		g_string_append(out, " by then");
	} else if (death->tid == printer->thread->tid) {
		g_string_append(out, ", which this thread took");
	} else if (death->tid) {
		g_string_append_printf(out, ", which another thread took (tid %u)", death->tid);
	}
	g_string_append_c(out, '\n');
}

static bool has_open_calls(const struct printer *printer)
{
	return printer->thread->end != THREAD_ENDED && printer->open_at_end->len;
}

bool printer_has_ending(const struct printer *printer)
{
	return was_killed(printer) || has_open_calls(printer);
}

void printer_put_ending(struct printer *printer, guint most)
{
	g_autoptr(GArray) repeats = fold_recursion(printer->open_at_end);

	if (was_killed(printer))
		put_signal(printer);
	if (!has_open_calls(printer))
		return;
	g_string_append_printf(printer->out, "# %s with %s, outermost first:\n",
			       printer->thread->end == THREAD_RUNNING ? "still running," :
									"ended abruptly",
			       COUNTED(printer->open_at_end->len, "open call"));
	for (guint i = 0; i < repeats->len && !printer->sink.is_done; i++) {
		const struct repeat *repeat;

		if (repeats->len > most && i == most / 2) {
			g_string_append(printer->out, "#   ...\n");
			i = repeats->len - most / 2;
		}
		repeat = &g_array_index(repeats, struct repeat, i);
		g_string_append(printer->out, "#   ");
		printer_put_name(printer, printer->out, repeat->function);
		if (repeat->times > 1)
			g_string_append_printf(printer->out, " (%s deep)", GROUPED(repeat->times));
		g_string_append_c(printer->out, '\n');
		printer_pass_on(printer);
	}
}

void printer_put_unlogged(struct printer *printer)
{
	if (printer->run->unlogged)
		g_string_append_printf(printer->out,
				       "# %" PRIu64 " calls lost in run %u: their threads could "
				       "get no room in the log\n",
				       printer->run->unlogged, printer->run->number);
}
