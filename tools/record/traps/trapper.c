/* SPDX-License-Identifier: MIT */
/* The trapper's clock, and its beginning and end. */
#include "record/traps/trapper.h"

#include <errno.h>

#include "base/text.h"
#include "process/refusal.h"

/* Takes hold of the process, and arms it if it is running. */
static bool start(struct trapper *trapper, GError **error)
{
	pid_t process = trapper->request->process;
	struct traced_thread *thread;

	if (trapper->request->selection.is_running)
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
		if (space_is_recorded(space->data))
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
	run_counts_begin_interval(run->counts, (uint64_t)number);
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

/* Restores every byte, and waits until no thread can still be on its way from a trap. */
static void leave(struct trapper *trapper)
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

static void describe(const struct trapper *trapper, GPtrArray *lines)
{
	if (!trapper->request->selection.is_running && !trapper->request->duration_us &&
	    has_armed_run(trapper))
		g_ptr_array_add(lines, g_strdup(LEFT_RUNNING_WARNING));
	if (trapper->skipped_intervals)
		g_ptr_array_add(
			lines,
			g_strdup_printf(
				"to bound the cost, traps were not armed again for %s of %s, "
				"so hits are too low; a longer --interval avoids that",
				GROUPED(trapper->skipped_intervals),
				COUNTED(trapper->intervals, "interval")));
}

static bool record(struct recorder_job *job, GError **error)
{
	const struct watch_request *request = job->request;
	struct trapper trapper = { .request = request,
				   .tree = { NULL, request->interval_ms, job->ended,
					     job->traced_pids },
				   .selector = module_select_new(&request->selection, &trap_method),
				   .allowance = REPEATED_TRAPS_PER_SECOND,
				   .allowance_us = g_get_monotonic_time() };
	bool has_begun;

	trace_loop_init(&trapper.loop, &trapper_handlers, NULL);
	has_begun = start(&trapper, error);
	if (has_begun) {
		job->tell_ready(module_select_has_found_any(trapper.selector));
		trace_loop_run(&trapper.loop, request->duration_us, keep_time);
	}
	if (trapper.has_looked) {
		describe(&trapper, job->warnings);
		module_select_describe(trapper.selector, job->warnings, job->notes);
	}
	leave(&trapper);
	trace_loop_clear(&trapper.loop);
	module_select_free(trapper.selector);
	return has_begun;
}

const struct release_recorder trap_recorder = {
	.title = "trap-keeper",
	.patch = "trap",
	.record = record,
	.rescue = space_restore_from_files,
};
