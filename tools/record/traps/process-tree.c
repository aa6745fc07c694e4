/* SPDX-License-Identifier: MIT */
#include "record/traps/process-tree.h"

#include <sched.h>
#include <string.h>

#define HOLD_TIMEOUT_US G_USEC_PER_SEC
#define HOLD_POLL_US 20
#define CLEARS_HANDLERS (UINT64_C(1) << 32) /* CLONE_CLEAR_SIGHAND */

static struct process *process_new(pid_t id, struct traced_run *run, struct space *space)
{
	struct process *process = g_rc_box_new0(struct process);

	*process = (struct process){ .id = id, .run = run, .space = space };
	run->spaces = g_list_prepend(run->spaces, space);
	run->tree->traced_pids[id % MAX_PROCESS_ID]++;
	return process;
}

static void process_clear(void *pointer)
{
	struct process *process = pointer;
	struct traced_run *run = process->run;
	struct process_tree *tree = run->tree;

	tree->traced_pids[process->id % MAX_PROCESS_ID]--;
	run->spaces = g_list_remove(run->spaces, process->space);
	if (!g_list_find(run->spaces, process->space))
		space_free(process->space);
	if (run->spaces)
		return;
	tree->runs = g_list_remove(tree->runs, run);
	g_async_queue_push(tree->ended, run->counts);
	g_free(run);
}

static void set_process(struct thread *thread, struct process *process)
{
	if (thread->process)
		g_rc_box_release_full(thread->process, process_clear);
	thread->process = process;
}

void thread_clear(struct traced_thread *traced)
{
	set_process(thread_of(traced), NULL);
}

void process_tree_begin_run(struct process_tree *tree, struct thread *thread, pid_t process,
			    bool began_earlier)
{
	struct traced_run *run = g_new(struct traced_run, 1);
	gint64 now = g_get_monotonic_time();

	*run = (struct traced_run){ tree,
				    run_counts_new(RECORDER_TRAPS, tree->interval_ms,
						   process_work(process), began_earlier),
				    NULL, now, now + (gint64)tree->interval_ms * 1000 };
	tree->runs = g_list_prepend(tree->runs, run);
	set_process(thread, process_new(process, run, space_new(thread->traced.id, run->counts)));
}

void thread_adopt(struct thread *child, const struct thread *parent, uint64_t flags)
{
	struct process *from = parent->process;

	if (flags & CLONE_THREAD) {
		set_process(child, g_rc_box_acquire(from));
		return;
	}
	set_process(child,
		    process_new(child->traced.id, from->run,
				flags & CLONE_VM ? from->space :
						   space_copy(from->space, child->traced.id)));
	child->process->action = from->action;
	if (flags & CLEARS_HANDLERS)
		trap_action_reset(&child->process->action);
}

static void hold_if_sibling(G_GNUC_UNUSED void *id, void *value, void *data)
{
	gint64 deadline = g_get_monotonic_time() + HOLD_TIMEOUT_US;
	struct thread *other = value;
	const struct thread *thread = data;
	struct thread_status status;

	if (other == thread || other->process != thread->process || other->traced.is_in_vfork)
		return;
	while (thread_status_read(other->traced.id, &status) && strchr("RD", status.state) &&
	       g_get_monotonic_time() < deadline) {
		traced_thread_interrupt(&other->traced);
		g_usleep(HOLD_POLL_US);
	}
}

void thread_hold_siblings(const struct thread *thread, const struct trace_loop *loop)
{
	g_hash_table_foreach(loop->threads, hold_if_sibling, (void *)thread);
}

void run_share_trap(const struct traced_run *run, const struct space *reached_in, uint64_t address)
{
	for (const GList *link = run->spaces; link; link = link->next) {
		struct space *space = link->data;
		struct trap trap, reached;

		if (space != reached_in && space->has_forked &&
		    space_find_trap(space, address, &trap) &&
		    space_find_trap(reached_in, address, &reached) &&
		    trap.module->sites == reached.module->sites && trap.site == reached.site &&
		    space_holds_trap(space, address))
			space_remove_trap(space, trap);
	}
}
