/* SPDX-License-Identifier: MIT */
/*
 * Taking hold of a running process.
 *
 * A thread that we missed would die at its first trap, and its process with it. No
 * list of threads is proof against that: each may start another and end before we
 * reach it. But a thread of ours stays in the kernel's count until we reap it, so
 * when that count is no more than we hold, we have them all.
 */
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "process/refusal.h"
#include "record/traps/trapper.h"

enum seize_result { SEIZE_NEW, SEIZE_HELD, SEIZE_MISSED, SEIZE_REFUSED, SEIZE_KINDS };

static gboolean belongs_to(G_GNUC_UNUSED void *id, void *value, void *process)
{
	const struct thread *thread = value;

	return thread->process && thread->process->id == GPOINTER_TO_INT(process);
}

/* If it has a use for SIGTRAP, it must stop, to tell us its handler and to be watched. */
static void take_in(struct trapper *trapper, pid_t id)
{
	pid_t process = trapper->request->process;
	const struct thread *sibling =
		g_hash_table_find(trapper->tree.threads, belongs_to, GINT_TO_POINTER(process));
	struct thread *thread = process_tree_thread(&trapper->tree, id);
	struct thread_status status;

	thread_status_read(id, &status);
	if (sibling)
		thread_adopt(thread, sibling, CLONE_THREAD);
	else
		process_tree_begin_run(&trapper->tree, thread, process, true);
	if (!thread->process->space->vdso)
		space_connect(thread->process->space, id);
	thread->mask = status.blocked;
	thread->was_unwatched = true;
	if (!thread_is_at_rest(thread) || (status.caught | status.ignored) & SIGNAL_BIT(SIGTRAP) ||
	    trapper->request->watches_all_calls)
		thread_interrupt(thread);
}

static enum seize_result seize_thread(struct trapper *trapper, pid_t id, GError **error)
{
	struct thread_status status;
	int cause;

	if (process_tree_find(&trapper->tree, id))
		return SEIZE_HELD;
	if (!ptrace(PTRACE_SEIZE, id, 0, (long)TRAPPER_OPTIONS)) {
		take_in(trapper, id);
		return SEIZE_NEW;
	}
	cause = errno;
	/* A new thread is listed a moment before its ID can be looked up. */
	if (cause == ESRCH || !thread_status_read(id, &status))
		return SEIZE_MISSED;
	/* One that a seized thread made is ours already. */
	if (status.tracer == gettid())
		return SEIZE_HELD;
	/* The first thread is counted until the last has ended. */
	if (strchr("ZX", status.state))
		return id == trapper->request->process ? SEIZE_HELD : SEIZE_MISSED;
	refusal_explain(id, cause, error);
	return SEIZE_REFUSED;
}

/* Goes through the list once. Returns SEIZE_HELD if every thread was ours before that. */
static enum seize_result seize_threads(struct trapper *trapper, GError **error)
{
	g_autoptr(GArray) ids = process_threads(trapper->request->process);
	size_t counts[SEIZE_KINDS] = { 0 };
	struct thread_status status;

	for (guint i = 0; i < ids->len && !counts[SEIZE_REFUSED]; i++)
		counts[seize_thread(trapper, g_array_index(ids, pid_t, i), error)]++;
	if (counts[SEIZE_REFUSED])
		return SEIZE_REFUSED;
	if (counts[SEIZE_NEW])
		return SEIZE_NEW;
	thread_status_read(trapper->request->process, &status);
	return status.threads > counts[SEIZE_HELD] ? SEIZE_MISSED : SEIZE_HELD;
}

/* After a miss our threads are left at their stops, or they could start new ones for ever. */
static bool seize_process(struct trapper *trapper, GError **error)
{
	gint64 deadline = g_get_monotonic_time() + TRAPPER_TIMEOUT_US;
	pid_t process = trapper->request->process;
	enum seize_result outcome;

	while ((outcome = seize_threads(trapper, error)) != SEIZE_HELD) {
		if (outcome == SEIZE_REFUSED)
			return false;
		if (g_get_monotonic_time() > deadline)
			return fail(error,
				    "cannot attach to process %d: its threads come and go too fast",
				    process);
		if (outcome == SEIZE_NEW && !trapper_await_stops(trapper))
			return fail(error, "cannot attach to process %d: it is stuck in the kernel",
				    process);
	}
	return g_hash_table_size(trapper->tree.threads) ||
	       fail(error, "cannot attach to process %d: it has ended", process);
}

static void note_space(G_GNUC_UNUSED void *id, void *value, void *spaces)
{
	const struct thread *thread = value;
	struct thread_status status;

	if (thread->process && !thread->is_exiting && thread_status_read(thread->id, &status) &&
	    status.state != 'Z')
		g_hash_table_insert(spaces, thread->process->space, GINT_TO_POINTER(thread->id));
}

/* Returns whether anything has traps. */
static bool arm_all(struct trapper *trapper)
{
	g_autoptr(GHashTable) spaces = g_hash_table_new(NULL, NULL);
	GHashTableIter each;
	void *space, *thread;
	bool any = false;

	g_hash_table_foreach(trapper->tree.threads, note_space, spaces);
	g_hash_table_iter_init(&each, spaces);
	while (g_hash_table_iter_next(&each, &space, &thread)) {
		space_scan(space, GPOINTER_TO_INT(thread), trapper->selector);
		any |= space_is_armed(space);
	}
	return any;
}

bool trapper_attach(struct trapper *trapper, GError **error)
{
	pid_t process = trapper->request->process;

	if (!seize_process(trapper, error))
		return false;
	if (trapper->has_unknown_action)
		return fail(
			error,
			"cannot attach to process %d: it handles SIGTRAP under a seccomp filter, "
			"and only root can keep its handler safe there",
			process);
	trapper->phase = PHASE_RECORDING;
	return arm_all(trapper) ||
	       fail(error, "process %d has no code that can be recorded", process);
}
