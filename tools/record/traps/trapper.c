/* SPDX-License-Identifier: MIT */
/* The trapper's clock, and its beginning and end. */
#include "record/traps/trapper.h"

#include <errno.h>

#include "base/text.h"
#include "process/refusal.h"

void trapper_init(struct trapper *trapper, const struct trap_request *request, GAsyncQueue *ended,
		  uint8_t *traced_pids)
{
	*trapper = (struct trapper){ .request = request,
				     .tree = { NULL, request->interval_ms, ended, traced_pids },
				     .selector = module_select_new(&request->selection),
				     .allowance = REPEATED_TRAPS_PER_SECOND,
				     .allowance_us = g_get_monotonic_time() };
	trace_loop_init(&trapper->loop, &trapper_handlers, NULL);
}

void trapper_clear(struct trapper *trapper)
{
	trace_loop_clear(&trapper->loop);
	module_select_free(trapper->selector);
}

bool trapper_start(struct trapper *trapper, GError **error)
{
	pid_t process = trapper->request->process;
	struct traced_thread *thread;

	if (trapper->request->is_running)
		return trapper_attach(trapper, error);
	thread = trace_loop_seize(&trapper->loop, process);
	if (!thread) {
		refusal_explain(process, errno, error);
		return false;
	}
	process_tree_begin_run(&trapper->tree, thread_of(thread), process, false);
	trapper->has_looked = true;
	return true;
}

static bool is_armed(const struct traced_run *run)
{
	for (const GList *space = run->spaces; space; space = space->next)
		if (space_is_armed(space->data))
			return true;
	return false;
}

/* While the allowance is overdrawn, the interval goes on, and counts as one with the next. */
static void end_interval(struct trapper *trapper, struct traced_run *run, gint64 now)
{
	gint64 interval_us = (gint64)trapper->request->interval_ms * 1000;
	gint64 number = (now - run->start_us) / interval_us;

	run->due_us = run->start_us + (number + 1) * interval_us;
	if (!is_armed(run))
		return;
	trapper->intervals++;
	if (trapper->allowance < 0) {
		trapper->skipped_intervals++;
		return;
	}
	for (GList *space = run->spaces; space; space = space->next)
		space_rearm(space->data);
	trap_counts_begin_interval(run->counts, (uint64_t)number);
}

static gint64 keep_time(struct trace_loop *loop, gint64 now)
{
	struct trapper *trapper = trapper_of(loop);
	double earned =
		(double)(now - trapper->allowance_us) / G_USEC_PER_SEC * REPEATED_TRAPS_PER_SECOND;
	/* A run that begins later is due no sooner than this. */
	gint64 due = now + (gint64)trapper->request->interval_ms * 1000;

	trapper->allowance = MIN(trapper->allowance + earned, REPEATED_TRAPS_PER_SECOND);
	trapper->allowance_us = now;
	for (GList *link = trapper->tree.runs; link; link = link->next) {
		struct traced_run *run = link->data;

		if (now >= run->due_us)
			end_interval(trapper, run, now);
		due = MIN(due, run->due_us);
	}
	return due;
}

void trapper_record(struct trapper *trapper)
{
	trace_loop_run(&trapper->loop, trapper->request->duration_us, keep_time);
}

void trapper_leave(struct trapper *trapper)
{
	for (GList *link = trapper->tree.runs; link; link = link->next)
		for (GList *space = ((struct traced_run *)link->data)->spaces; space;
		     space = space->next)
			space_restore(space->data);
	trace_loop_leave(&trapper->loop);
}

static bool has_armed_run(const struct trapper *trapper)
{
	for (const GList *link = trapper->tree.runs; link; link = link->next)
		if (is_armed(link->data))
			return true;
	return false;
}

void trapper_describe(const struct trapper *trapper, GPtrArray *lines)
{
	if (!trapper->request->is_running && !trapper->request->duration_us &&
	    has_armed_run(trapper))
		g_ptr_array_add(lines,
				g_strdup("the command left a process running, which is no longer "
					 "recorded; for a daemon, use --duration or -p"));
	if (trapper->skipped_intervals)
		g_ptr_array_add(
			lines,
			g_strdup_printf(
				"to bound the cost, traps were not armed again for %s of %s, "
				"so hits are too low; a longer --interval avoids that",
				GROUPED(trapper->skipped_intervals),
				COUNTED(trapper->intervals, "interval")));
	module_select_describe(trapper->selector, lines);
}
