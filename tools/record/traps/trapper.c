/* SPDX-License-Identifier: MIT */
/*
 * The trapper's clock, and its beginning and end.
 *
 * Stopping a thread that sleeps would cut its system call short, so that is done
 * only when there is no other way. A thread that sleeps is not in the middle of a
 * clone() or a trap, and those are all that attaching and leaving must wait for.
 */
#include "record/traps/trapper.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "process/refusal.h"

#define POLL_US 20000

struct news {
	pid_t thread;
	int status;
};

void trapper_init(struct trapper *trapper, const struct trap_request *request, GAsyncQueue *ended,
		  uint8_t *traced_pids)
{
	*trapper = (struct trapper){ .request = request,
				     .selector = module_select_new(&request->selection),
				     .allowance = REPEATED_TRAPS_PER_SECOND,
				     .allowance_us = g_get_monotonic_time() };
	process_tree_init(&trapper->tree, request->interval_ms, ended, traced_pids);
}

void trapper_clear(struct trapper *trapper)
{
	process_tree_clear(&trapper->tree);
	module_select_free(trapper->selector);
}

/* All that are waiting are heard before any goes on, or the first few would starve the rest. */
static void hear_news(struct trapper *trapper, gint64 until_us)
{
	gint64 left_us = MAX(until_us - g_get_monotonic_time(), 0);
	struct timespec timeout = { left_us / G_USEC_PER_SEC, left_us % G_USEC_PER_SEC * 1000 };
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct news));
	struct news news;
	sigset_t awaited;
	int number;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, SIGTERM);
	number = sigtimedwait(&awaited, NULL, &timeout);
	trapper->is_told_to_end |= number == SIGTERM;
	while ((news.thread = waitpid(-1, &news.status, __WALL | WNOHANG)) > 0)
		g_array_append_val(all, news);
	for (guint i = 0; i < all->len; i++)
		trapper_on_news(trapper, g_array_index(all, struct news, i).thread,
				g_array_index(all, struct news, i).status);
}

/* Its parent was killed as it forked, so we know nothing of the traps that it has. */
static gboolean release_orphan(G_GNUC_UNUSED void *id, void *value, void *data)
{
	struct trapper *trapper = data;
	const struct thread *thread = value;

	if (thread->process || !thread->held_status)
		return false;
	if (g_get_monotonic_time() < thread->held_until_us) {
		trapper->due_us = MIN(trapper->due_us, thread->held_until_us);
		return false;
	}
	space_restore_from_files(thread->id);
	ptrace(PTRACE_DETACH, thread->id, 0, 0);
	return true;
}

static gboolean is_awaited(G_GNUC_UNUSED void *id, void *value, G_GNUC_UNUSED void *unused)
{
	const struct thread *thread = value;
	struct thread_status status;

	return thread->is_awaited && thread_status_read(thread->id, &status) &&
	       !strchr("ZX", status.state);
}

bool trapper_await_stops(struct trapper *trapper)
{
	gint64 deadline = g_get_monotonic_time() + TRAPPER_TIMEOUT_US;

	hear_news(trapper, 0);
	while (g_hash_table_find(trapper->tree.threads, is_awaited, NULL)) {
		if (g_get_monotonic_time() > deadline)
			return false;
		hear_news(trapper, g_get_monotonic_time() + POLL_US);
		g_hash_table_foreach_remove(trapper->tree.threads, release_orphan, trapper);
	}
	return true;
}

bool trapper_start(struct trapper *trapper, GError **error)
{
	pid_t process = trapper->request->process;

	if (trapper->request->is_running)
		return trapper_attach(trapper, error);
	if (ptrace(PTRACE_SEIZE, process, 0, (long)TRAPPER_OPTIONS)) {
		refusal_explain(process, errno, error);
		return false;
	}
	process_tree_begin_run(&trapper->tree, process_tree_thread(&trapper->tree, process),
			       process, false);
	trapper->phase = PHASE_RECORDING;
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

static void keep_time(struct trapper *trapper, gint64 now)
{
	double earned =
		(double)(now - trapper->allowance_us) / G_USEC_PER_SEC * REPEATED_TRAPS_PER_SECOND;

	trapper->allowance = MIN(trapper->allowance + earned, REPEATED_TRAPS_PER_SECOND);
	trapper->allowance_us = now;
	/* A run that begins later is due no sooner than this. */
	trapper->due_us = MIN(trapper->end_us, now + (gint64)trapper->request->interval_ms * 1000);
	for (GList *link = trapper->tree.runs; link; link = link->next) {
		struct traced_run *run = link->data;

		if (now >= run->due_us)
			end_interval(trapper, run, now);
		trapper->due_us = MIN(trapper->due_us, run->due_us);
	}
	g_hash_table_foreach_remove(trapper->tree.threads, release_orphan, trapper);
}

void trapper_record(struct trapper *trapper)
{
	gint64 now = g_get_monotonic_time(), duration_us = trapper->request->duration_us;

	trapper->end_us = duration_us ? now + duration_us : G_MAXINT64;
	for (; now < trapper->end_us && !trapper->is_told_to_end &&
	       g_hash_table_size(trapper->tree.threads);
	     now = g_get_monotonic_time()) {
		if (now >= trapper->due_us)
			keep_time(trapper, now);
		hear_news(trapper, trapper->due_us);
	}
}

/* One that sleeps in a resumed call must get its own arguments back. */
static void stop_unless_at_rest(G_GNUC_UNUSED void *id, void *value, G_GNUC_UNUSED void *unused)
{
	struct thread *thread = value;

	if (!thread->is_awaited &&
	    (thread->resumption.state != RESUMPTION_NONE || !thread_is_at_rest(thread)))
		thread_interrupt(thread);
}

void trapper_leave(struct trapper *trapper)
{
	trapper->phase = PHASE_LEAVING;
	for (GList *link = trapper->tree.runs; link; link = link->next)
		for (GList *space = ((struct traced_run *)link->data)->spaces; space;
		     space = space->next)
			space_restore(space->data);
	g_hash_table_foreach(trapper->tree.threads, stop_unless_at_rest, NULL);
	trapper_await_stops(trapper);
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
