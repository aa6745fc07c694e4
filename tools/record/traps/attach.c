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

enum seizure { SEIZURE_NEW, SEIZURE_HELD, SEIZURE_MISSED, SEIZURE_REFUSED, SEIZURE_KINDS };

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
		g_hash_table_find(trapper->family.threads, belongs_to, GINT_TO_POINTER(process));
	struct thread *thread = family_thread(&trapper->family, id);
	struct thread_status status;

	thread_status_read(id, &status);
	if (sibling)
		thread_adopt(thread, sibling, CLONE_THREAD);
	else
		family_begin_run(&trapper->family, thread, process, true);
	if (!thread->process->space->vdso)
		space_connect(thread->process->space, id);
	thread->mask = status.blocked;
	thread->was_unwatched = true;
	if (!thread_is_at_rest(thread) || (status.caught | status.ignored) & SIGNAL_BIT(SIGTRAP) ||
	    trapper->request->watches_all_calls)
		thread_interrupt(thread);
}

static enum seizure seize_thread(struct trapper *trapper, pid_t id, GError **error)
{
	struct thread_status status;
	int cause;

	if (family_find(&trapper->family, id))
		return SEIZURE_HELD;
	if (!ptrace(PTRACE_SEIZE, id, 0, (long)TRAPPER_OPTIONS)) {
		take_in(trapper, id);
		return SEIZURE_NEW;
	}
	cause = errno;
	/* A new thread is listed a moment before its ID can be looked up. */
	if (cause == ESRCH || !thread_status_read(id, &status))
		return SEIZURE_MISSED;
	/* One that a seized thread made is ours already. */
	if (status.tracer == gettid())
		return SEIZURE_HELD;
	/* The first thread is counted until the last has ended. */
	if (strchr("ZX", status.state))
		return id == trapper->request->process ? SEIZURE_HELD : SEIZURE_MISSED;
	refusal_explain(id, cause, error);
	return SEIZURE_REFUSED;
}

/* Goes through the list once. Returns SEIZURE_HELD if every thread was ours before that. */
static enum seizure seize_threads(struct trapper *trapper, GError **error)
{
	g_autoptr(GArray) ids = process_threads(trapper->request->process);
	size_t counts[SEIZURE_KINDS] = { 0 };
	struct thread_status status;

	for (guint i = 0; i < ids->len && !counts[SEIZURE_REFUSED]; i++)
		counts[seize_thread(trapper, g_array_index(ids, pid_t, i), error)]++;
	if (counts[SEIZURE_REFUSED])
		return SEIZURE_REFUSED;
	if (counts[SEIZURE_NEW])
		return SEIZURE_NEW;
	thread_status_read(trapper->request->process, &status);
	return status.threads > counts[SEIZURE_HELD] ? SEIZURE_MISSED : SEIZURE_HELD;
}

/* After a miss our threads are left at their stops, or they could start new ones for ever. */
static bool seize_process(struct trapper *trapper, GError **error)
{
	gint64 deadline = g_get_monotonic_time() + TRAPPER_PATIENCE_US;
	pid_t process = trapper->request->process;
	enum seizure outcome;

	while ((outcome = seize_threads(trapper, error)) != SEIZURE_HELD) {
		if (outcome == SEIZURE_REFUSED)
			return false;
		if (g_get_monotonic_time() > deadline)
			return fail(error,
				    "cannot attach to process %d: its threads come and go too fast",
				    process);
		if (outcome == SEIZURE_NEW && !trapper_await_stops(trapper))
			return fail(error, "cannot attach to process %d: it is stuck in the kernel",
				    process);
	}
	return g_hash_table_size(trapper->family.threads) ||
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

	g_hash_table_foreach(trapper->family.threads, note_space, spaces);
	g_hash_table_iter_init(&each, spaces);
	while (g_hash_table_iter_next(&each, &space, &thread)) {
		space_scan(space, GPOINTER_TO_INT(thread), trapper->catalog);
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
