/* SPDX-License-Identifier: MIT */
/* Setting traps in a process that is already running. */
#include <sched.h>

#include "process/seize.h"
#include "record/traps/trapper.h"

static gboolean belongs_to(G_GNUC_UNUSED void *id, void *value, void *process)
{
	const struct thread *thread = value;

	return thread->process && thread->process->id == GPOINTER_TO_INT(process);
}

/* If it has a use for SIGTRAP, it must stop, to tell us its handler and to be watched. */
static void on_seize(struct trace_loop *loop, struct traced_thread *traced)
{
	struct trapper *trapper = trapper_of(loop);
	pid_t process = trapper->request->process;
	const struct thread *sibling =
		g_hash_table_find(loop->threads, belongs_to, GINT_TO_POINTER(process));
	struct thread *thread = thread_of(traced);
	struct thread_status status;

	thread_status_read(traced->id, &status);
	if (sibling)
		thread_adopt(thread, sibling, CLONE_THREAD);
	else
		process_tree_begin_run(&trapper->tree, thread, process, true);
	if (!thread->process->space->vdso)
		space_connect(thread->process->space, traced->id);
	thread->mask = status.blocked;
	if ((status.caught | status.ignored) & SIGNAL_BIT(SIGTRAP) ||
	    trapper->request->watches_all_calls)
		traced_thread_interrupt(traced);
}

static void note_space(G_GNUC_UNUSED void *id, void *value, void *spaces)
{
	const struct thread *thread = value;
	struct thread_status status;

	if (thread->process && !thread->traced.is_exiting &&
	    thread_status_read(thread->traced.id, &status) && status.state != 'Z')
		g_hash_table_insert(spaces, thread->process->space,
				    GINT_TO_POINTER(thread->traced.id));
}

/* Returns whether anything has traps. */
static bool arm_all(struct trapper *trapper)
{
	g_autoptr(GHashTable) spaces = g_hash_table_new(NULL, NULL);
	GHashTableIter each;
	void *space, *thread;
	bool any = false;

	g_hash_table_foreach(trapper->loop.threads, note_space, spaces);
	g_hash_table_iter_init(&each, spaces);
	while (g_hash_table_iter_next(&each, &space, &thread)) {
		space_scan(space, GPOINTER_TO_INT(thread), trapper->selector);
		any |= space_is_recorded(space);
	}
	return any;
}

bool trapper_attach(struct trapper *trapper, GError **error)
{
	pid_t process = trapper->request->process;

	if (!seize_process(&trapper->loop, process, on_seize, error))
		return false;
	if (trapper->has_unknown_action)
		return fail(
			error,
			"cannot attach to process %d: it handles SIGTRAP under a seccomp filter, "
			"and only root can keep its handler safe there",
			process);
	trapper->has_looked = true;
	return arm_all(trapper) || trapper->request->selection.modules ||
	       fail(error, "process %d has no code that can be recorded", process);
}
