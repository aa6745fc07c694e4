/* SPDX-License-Identifier: MIT */
#include "log/filter.h"

#include "base/text.h"

enum verdict { VERDICT_KNOWN = 1 << 0, VERDICT_SHOWN = 1 << 1, VERDICT_OPENS = 1 << 2 };

struct passing_call {
	struct log_call call;
	bool is_wanted, is_under;
};

struct log_filter {
	struct log_sink sink;
	struct log_run *run;
	const struct log_selection *selection;
	uint8_t *verdicts; /* by function */
	struct log_sink *next; /* NULL while we only count */
	GArray *open;
	guint lasting; /* how many of those are known to last long enough */
	guint told; /* and how many the next sink has heard of */
	uint64_t passed, skip;
};

static uint8_t verdict_on(struct log_filter *filter, uint32_t number)
{
	const struct log_selection *selection = filter->selection;
	const struct log_function *function = log_function_at(&filter->run->names, number);
	const char *name, *symbol = function->name.symbol;

	if (filter->verdicts[number])
		return filter->verdicts[number];
	name = log_function_display(&filter->run->names, number);
	filter->verdicts[number] = VERDICT_KNOWN;
	if (text_matches_any(function->module, selection->modules) &&
	    text_matches_function(name, symbol, selection->functions))
		filter->verdicts[number] |= VERDICT_SHOWN;
	if (text_matches_function(name, symbol, selection->under))
		filter->verdicts[number] |= VERDICT_OPENS;
	return filter->verdicts[number];
}

static struct passing_call *open_at(const struct log_filter *filter, guint index)
{
	return &g_array_index(filter->open, struct passing_call, index);
}

static void tell_lasting(struct log_filter *filter)
{
	for (; filter->next && filter->told < filter->lasting; filter->told++)
		if (open_at(filter, filter->told)->is_wanted)
			filter->next->enter(filter->next, &open_at(filter, filter->told)->call);
	filter->sink.is_done = filter->next && filter->next->is_done;
}

/* Whatever holds a call lasts at least as long, so the calls still come in the order of entry. */
static void pass_lasting(struct log_filter *filter, uint64_t now_ns)
{
	while (filter->lasting < filter->open->len) {
		struct passing_call *open = open_at(filter, filter->lasting);

		if (now_ns - open->call.start_ns < filter->selection->least_ns)
			break;
		filter->lasting++;
		if (!open->is_wanted || open->call.is_resumed)
			continue;
		open->call.is_resumed = filter->passed++ < filter->skip;
		if (!open->call.is_resumed)
			tell_lasting(filter);
	}
}

static void enter(struct log_sink *sink, const struct log_call *call)
{
	struct log_filter *filter = (struct log_filter *)sink;
	uint8_t verdict = verdict_on(filter, call->function);
	struct passing_call open = { *call, false, verdict & VERDICT_OPENS };

	open.is_under |= filter->open->len && open_at(filter, filter->open->len - 1)->is_under;
	open.is_wanted = open.is_under && verdict & VERDICT_SHOWN &&
			 (!filter->selection->depth || call->depth < filter->selection->depth);
	g_array_append_val(filter->open, open);
	pass_lasting(filter, call->start_ns);
}

static void leave(struct log_sink *sink, const struct log_call *call, uint64_t end_ns)
{
	struct log_filter *filter = (struct log_filter *)sink;
	guint index = filter->open->len - 1;
	struct passing_call *open = open_at(filter, index);

	pass_lasting(filter, end_ns);
	open->call.is_unfinished = call->is_unfinished;
	if (index < filter->told && open->is_wanted && filter->next->leave)
		filter->next->leave(filter->next, &open->call, end_ns);
	filter->lasting = MIN(filter->lasting, index);
	filter->told = MIN(filter->told, index);
	g_array_set_size(filter->open, index);
}

static void lose(struct log_sink *sink, const struct log_loss *loss)
{
	struct log_filter *filter = (struct log_filter *)sink;

	if (filter->next && filter->next->lose && (!filter->skip || filter->passed > filter->skip))
		filter->next->lose(filter->next, loss);
}

static void end(struct log_sink *sink, const GArray *functions)
{
	struct log_filter *filter = (struct log_filter *)sink;

	if (filter->next && filter->next->end)
		filter->next->end(filter->next, functions);
}

struct log_filter *log_filter_new(struct log_run *run, const struct log_selection *selection)
{
	struct log_filter *filter = g_new(struct log_filter, 1);

	*filter = (struct log_filter){ { enter, leave, lose, end, false },
				       run,
				       selection,
				       g_malloc0(run->names.functions->len),
				       .open = g_array_new(false, false,
							   sizeof(struct passing_call)) };
	return filter;
}

void log_filter_free(struct log_filter *filter)
{
	g_array_unref(filter->open);
	g_free(filter->verdicts);
	g_free(filter);
}

static struct replay *start(struct log_filter *filter, const struct log_thread *thread,
			    uint64_t skip, struct log_sink *sink)
{
	filter->next = sink;
	filter->skip = skip;
	filter->passed = 0;
	return replay_new(filter->run, thread, 0, &filter->sink);
}

static uint64_t before_tail(const struct log_selection *selection, uint64_t calls)
{
	return selection->has_tail && calls > selection->tail ? calls - selection->tail : 0;
}

static bool lets_all_through(const struct log_selection *selection)
{
	return !selection->functions && !selection->modules && !selection->under &&
	       !selection->depth && !selection->least_ns;
}

struct replay *log_filter_start(struct log_filter *filter, const struct log_thread *thread,
				struct log_sink *sink)
{
	const struct log_selection *selection = filter->selection;

	if (lets_all_through(selection))
		return replay_new(filter->run, thread, before_tail(selection, thread->calls), sink);
	if (selection->has_tail)
		replay_finish(start(filter, thread, 0, NULL));
	return start(filter, thread, before_tail(selection, filter->passed), sink);
}

bool log_filter_has_passed_any(const struct log_filter *filter)
{
	return filter->passed || lets_all_through(filter->selection);
}

bool log_filter_replay(struct log_filter *filter, const struct log_thread *thread,
		       struct log_sink *sink)
{
	replay_finish(log_filter_start(filter, thread, sink));
	return log_filter_has_passed_any(filter);
}
