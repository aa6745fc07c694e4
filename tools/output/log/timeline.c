/* SPDX-License-Identifier: MIT */
/*
 * The calls of a run's threads, in the order in which they were entered:
 *
 *	0.000131502  1         main
 *	0.000190847  2 reader  serve
 *	0.000191230  1           wait_for_all
 *
 * Each thread is a lane, which is played only as far as its next line. It takes
 * memory for a block from its first call to its last.
 */
#include "base/text.h"
#include "output/log/printer.h"

/* A call, or else a loss. */
struct event {
	struct log_call call;
	bool is_loss;
	struct log_loss loss;
};

struct lane {
	struct log_sink sink;
	const struct log_thread *thread;
	GString *label;
	struct log_filter *filter; /* NULL until its time has come */
	struct replay *replay; /* NULL after that too */
	GArray *events, *open_at_end;
	guint printed; /* of the events */
	uint64_t next_ns;
};

static void enter(struct log_sink *sink, const struct log_call *call)
{
	if (!call->is_resumed)
		g_array_append_vals(((struct lane *)sink)->events, &(struct event){ .call = *call },
				    1);
}

static void lose(struct log_sink *sink, const struct log_loss *loss)
{
	const struct event event = { { .start_ns = loss->at_ns }, true, *loss };

	g_array_append_val(((struct lane *)sink)->events, event);
}

static void end(struct log_sink *sink, const GArray *functions)
{
	g_array_append_vals(((struct lane *)sink)->open_at_end, functions->data, functions->len);
}

static void lane_clear(void *pointer)
{
	struct lane *lane = pointer;

	g_clear_pointer(&lane->replay, replay_free);
	g_clear_pointer(&lane->filter, log_filter_free);
	g_array_unref(lane->events);
	g_array_unref(lane->open_at_end);
	g_string_free(lane->label, true);
}

static struct lane *lane_at(const GArray *lanes, guint index)
{
	return &g_array_index(lanes, struct lane, index);
}

static GString *label_of(const struct log_thread *thread, int digits)
{
	GString *label = g_string_new(NULL);

	g_string_printf(label, "%*u", digits, thread->number);
	if (thread->name) {
		g_string_append_c(label, ' ');
		text_append_printable(label, thread->name);
	}
	return label;
}

static GArray *lanes_new(const struct log_run *run, const GPtrArray *threads)
{
	GArray *lanes = g_array_sized_new(false, false, sizeof(struct lane), threads->len);
	int digits = g_snprintf(NULL, 0, "%u", log_thread_at(run, run->threads->len - 1)->number);
	glong width = 0;

	g_array_set_clear_func(lanes, lane_clear);
	for (guint i = 0; i < threads->len; i++) {
		struct lane lane = { { .enter = enter, .lose = lose, .end = end },
				     threads->pdata[i],
				     label_of(threads->pdata[i], digits),
				     .events = g_array_new(false, false, sizeof(struct event)),
				     .open_at_end = g_array_new(false, false, sizeof(uint32_t)),
				     .next_ns = log_thread_start_ns(run, threads->pdata[i]) };

		width = MAX(width, g_utf8_strlen(lane.label->str, -1));
		g_array_append_val(lanes, lane);
	}
	for (guint i = 0; i < lanes->len; i++)
		while (g_utf8_strlen(lane_at(lanes, i)->label->str, -1) < width + 2)
			g_string_append_c(lane_at(lanes, i)->label, ' ');
	return lanes;
}

/* Returns false if it has no more. */
static bool find_next_event(struct lane *lane)
{
	if (lane->printed == lane->events->len) {
		g_array_set_size(lane->events, 0);
		lane->printed = 0;
	}
	while (lane->replay && !lane->events->len)
		if (!replay_step(lane->replay))
			g_clear_pointer(&lane->replay, replay_free);
	if (lane->events->len)
		lane->next_ns =
			g_array_index(lane->events, struct event, lane->printed).call.start_ns;
	return lane->events->len;
}

static void print_event(struct printer *printer, struct lane *lane)
{
	const struct event *event = &g_array_index(lane->events, struct event, lane->printed++);
	GString **name = &printer->labels[event->call.function];

	if (event->is_loss) {
		g_string_append_printf(printer->out, "# in thread %u:\n", lane->thread->number);
		printer_put_loss(printer, &event->loss);
		return;
	}
	if (!*name)
		printer_put_name(printer, *name = g_string_new(NULL), event->call.function);
	printer_put_timestamp(printer, event->call.start_ns, true);
	g_string_append_len(printer->out, lane->label->str, (gssize)lane->label->len);
	printer_put_spaces(printer, 2 * (size_t)event->call.depth);
	g_string_append_len(printer->out, (*name)->str, (gssize)(*name)->len);
	g_string_append_c(printer->out, '\n');
	printer_pass_on(printer);
}

static int compare_lanes(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
	const struct lane *a = left, *b = right;

	return a->next_ns != b->next_ns ? COMPARE(a->next_ns, b->next_ns) :
					  COMPARE(a->thread->number, b->thread->number);
}

static bool merge(struct printer *printer, GArray *lanes, const struct log_selection *selection)
{
	g_autoptr(GSequence) waiting = g_sequence_new(NULL);
	bool has_calls = false;

	for (guint i = 0; i < lanes->len; i++)
		g_sequence_insert_sorted(waiting, lane_at(lanes, i), compare_lanes, NULL);
	while (!g_sequence_is_empty(waiting) && !printer->sink.is_done) {
		GSequenceIter *first = g_sequence_get_begin_iter(waiting);
		struct lane *lane = g_sequence_get(first);

		if (lane->filter) {
			print_event(printer, lane);
		} else {
			lane->filter = log_filter_new(printer->run, selection);
			lane->replay = log_filter_start(lane->filter, lane->thread, &lane->sink);
		}
		if (find_next_event(lane)) {
			g_sequence_sort_changed(first, compare_lanes, NULL);
			continue;
		}
		has_calls |= log_filter_has_passed_any(lane->filter);
		g_clear_pointer(&lane->filter, log_filter_free);
		g_sequence_remove(first);
	}
	return has_calls;
}

static void print_ending(struct printer *printer, const struct lane *lane)
{
	printer->thread = lane->thread;
	printer->sink.end(&printer->sink, lane->open_at_end);
	if (!printer_has_ending(printer))
		return;
	printer_put_heading(printer);
	printer_put_ending(printer, G_MAXUINT);
}

bool timeline_print(struct printer *printer, const GPtrArray *threads,
		    const struct log_selection *selection)
{
	g_autoptr(GArray) lanes = lanes_new(printer->run, threads);
	bool has_calls;

	for (guint i = 0; i < lanes->len; i++) {
		printer->thread = threads->pdata[i];
		printer_put_heading(printer);
	}
	has_calls = merge(printer, lanes, selection);
	for (guint i = 0; i < lanes->len; i++)
		print_ending(printer, lane_at(lanes, i));
	return has_calls;
}

struct printer *timeline_printer_new(struct log_run *run, FILE *stream, GString *out)
{
	struct printer *printer = g_new(struct printer, 1);

	printer_init(printer, run, stream, out);
	return printer;
}
