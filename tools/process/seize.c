/* SPDX-License-Identifier: MIT */
/*
 * A thread that we missed would die at its first trap, and its process with it. No
 * list of threads is proof against that: each may start another and end before we
 * reach it. But a thread of ours stays in the kernel's count until we reap it, so
 * when that count is no more than we hold, we have them all.
 */
#include "process/seize.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "process/refusal.h"

enum seize_result { SEIZE_NEW, SEIZE_HELD, SEIZE_MISSED, SEIZE_REFUSED, SEIZE_KINDS };

struct target {
	struct trace_loop *loop;
	pid_t process;
	seize_handler *on_seize;
};

static enum seize_result seize_thread(const struct target *target, pid_t id, GError **error)
{
	struct traced_thread *thread;
	struct thread_status status;
	int cause;

	if (g_hash_table_contains(target->loop->threads, GINT_TO_POINTER(id)))
		return SEIZE_HELD;
	thread = trace_loop_seize(target->loop, id);
	if (thread) {
		thread->was_unwatched = true;
		target->on_seize(target->loop, thread);
		if (!thread->is_awaited && !traced_thread_is_at_rest(thread))
			traced_thread_interrupt(thread);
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
		return id == target->process ? SEIZE_HELD : SEIZE_MISSED;
	refusal_explain(id, cause, error);
	return SEIZE_REFUSED;
}

/* Goes through the list once. Returns SEIZE_HELD if every thread was ours before that. */
static enum seize_result seize_threads(const struct target *target, GError **error)
{
	g_autoptr(GArray) ids = process_threads(target->process);
	size_t counts[SEIZE_KINDS] = { 0 };
	struct thread_status status;

	for (guint i = 0; i < ids->len && !counts[SEIZE_REFUSED]; i++)
		counts[seize_thread(target, g_array_index(ids, pid_t, i), error)]++;
	if (counts[SEIZE_REFUSED])
		return SEIZE_REFUSED;
	if (counts[SEIZE_NEW])
		return SEIZE_NEW;
	thread_status_read(target->process, &status);
	return status.threads > counts[SEIZE_HELD] ? SEIZE_MISSED : SEIZE_HELD;
}

/* After a miss our threads are left at their stops, or they could start new ones for ever. */
bool seize_process(struct trace_loop *loop, pid_t process, seize_handler *on_seize, GError **error)
{
	gint64 deadline = g_get_monotonic_time() + TRACE_TIMEOUT_US;
	const struct target target = { loop, process, on_seize };
	enum seize_result outcome;

	while ((outcome = seize_threads(&target, error)) != SEIZE_HELD) {
		if (outcome == SEIZE_REFUSED)
			return false;
		if (g_get_monotonic_time() > deadline)
			return fail(error,
				    "cannot attach to process %d: its threads come and go too fast",
				    process);
		if (outcome == SEIZE_NEW && !trace_loop_await_stops(loop))
			return fail(error, "cannot attach to process %d: it is stuck in the kernel",
				    process);
	}
	return g_hash_table_size(loop->threads) ||
	       fail(error, "cannot attach to process %d: it has ended", process);
}
