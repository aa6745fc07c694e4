/* SPDX-License-Identifier: MIT */
/*
 * Stopping a thread that sleeps would cut its system call short, so that is done
 * only when there is no other way. A thread that sleeps is not in the middle of a
 * clone() or a trap, and those are all that attaching and leaving must wait for.
 */
#include "process/trace-loop.h"

#include <sched.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "base/file.h"
#include "elf/program.h"
#include "process/process-info.h"

#define HOLD_US (2 * G_USEC_PER_SEC)
#define BRIEF_TIMEOUT_US (2 * G_USEC_PER_SEC)
#define IDLE_US G_USEC_PER_SEC
#define POLL_US 20000

struct wait_result {
	pid_t thread;
	int status;
};

static void handle_status(struct trace_loop *loop, pid_t id, int status);

void trace_loop_init(struct trace_loop *loop, const struct trace_handlers *handlers,
		     struct child *command)
{
	*loop = (struct trace_loop){ .handlers = handlers,
				     .command = command,
				     .threads = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
}

static void clear_thread(G_GNUC_UNUSED void *id, void *thread, void *data)
{
	const struct trace_loop *loop = data;

	if (thread && loop->handlers->clear_thread)
		loop->handlers->clear_thread(thread);
}

void trace_loop_clear(struct trace_loop *loop)
{
	g_hash_table_foreach(loop->threads, clear_thread, loop);
	g_hash_table_unref(loop->threads);
}

static void remove_thread(struct trace_loop *loop, pid_t id)
{
	clear_thread(NULL, g_hash_table_lookup(loop->threads, GINT_TO_POINTER(id)), loop);
	g_hash_table_remove(loop->threads, GINT_TO_POINTER(id));
}

static struct traced_thread *find_or_add_thread(struct trace_loop *loop, pid_t id)
{
	struct traced_thread *thread = g_hash_table_lookup(loop->threads, GINT_TO_POINTER(id));

	if (!thread) {
		thread = g_malloc0(loop->handlers->thread_size);
		thread->id = id;
		thread->awaits_parent = loop->handlers->on_clone;
		g_hash_table_insert(loop->threads, GINT_TO_POINTER(id), thread);
	}
	return thread;
}

struct traced_thread *trace_loop_seize(struct trace_loop *loop, pid_t id)
{
	struct traced_thread *thread = tracee_seize(id) ? find_or_add_thread(loop, id) : NULL;

	if (thread)
		thread->awaits_parent = false;
	return thread;
}

bool traced_thread_is_at_rest(const struct traced_thread *thread)
{
	struct thread_status status;

	return thread->is_in_vfork || !thread_status_read(thread->id, &status) ||
	       strchr("SZX", status.state);
}

void traced_thread_interrupt(struct traced_thread *thread)
{
	thread->is_awaited = tracee_interrupt(thread->id);
}

/* The caller closes *opened. */
static int memory_of(const struct stop *stop, descriptor *opened)
{
	if (stop->loop->handlers->memory_of)
		return stop->loop->handlers->memory_of(stop->thread);
	*opened = process_open_memory(stop->thread->id);
	return *opened;
}

/* An ignored one is dropped here, so that no handler can begin in the middle of a resumed call. */
static void on_signal(struct stop *stop)
{
	struct traced_thread *thread = stop->thread;
	g_auto(descriptor) opened = -1;

	stop->signal = WSTOPSIG(stop->status);
	if (stop->signal == SIGTRAP && stop->loop->handlers->on_sigtrap) {
		stop->loop->handlers->on_sigtrap(stop);
		return;
	}
	tracee_hide_interruption(thread->id);
	/* The first two come from a write that has failed, and would come again. */
	if (stop->signal == SIGPIPE || stop->signal == SIGXFSZ ||
	    stop->loop->phase != PHASE_FOLLOWING || !thread_ignores(thread->id, stop->signal))
		return;
	stop->signal = 0;
	resumption_begin(&thread->resumption, thread->id, memory_of(stop, &opened));
}

static void on_call(struct stop *stop)
{
	struct traced_thread *thread = stop->thread;
	struct call_stop call;

	if (!tracee_call_stop(thread->id, &call))
		return;
	stop->loop->handlers->on_call(stop, &call);
	if (call.is_entry) {
		resumption_note_entry(&thread->resumption);
		return;
	}
	if (thread->needs_privileges)
		stop->is_let_go = tracee_repeat_exec(thread->id);
	thread->needs_privileges = false;
	if (thread->is_awaited)
		tracee_hide_interruption(thread->id);
}

/* A thread that calls exec takes the number of its process. A traced exec grants no privileges. */
static void on_exec(struct stop *stop)
{
	pid_t id = stop->thread->id, former = (pid_t)tracee_event_message(id);
	g_autofree char *executable = g_strdup_printf("/proc/%d/exe", id);

	if (former != id)
		remove_thread(stop->loop, former);
	*stop->thread = (struct traced_thread){ .id = id };
	stop->thread->needs_privileges = geteuid() && program_is_privileged(executable);
	stop->loop->handlers->on_exec(stop);
}

static void on_clone(struct stop *stop)
{
	struct trace_loop *loop = stop->loop;
	struct traced_thread *parent = stop->thread, *child;
	g_auto(descriptor) opened = -1;
	uint64_t flags = tracee_clone_flags(parent->id, memory_of(stop, &opened));
	pid_t id = (pid_t)tracee_event_message(parent->id);
	struct thread_status status;

	parent->is_in_vfork = flags & CLONE_VFORK;
	if (!loop->handlers->on_clone || !id || !thread_status_read(id, &status) || !status.tracer)
		return;
	child = find_or_add_thread(loop, id);
	child->awaits_parent = false;
	child->is_awaited = loop->phase != PHASE_LEAVING;
	loop->handlers->on_clone(stop, child, status.process == id ? flags : CLONE_THREAD);
	if (child->held_status)
		handle_status(loop, id, child->held_status);
}

static void on_pause(struct stop *stop)
{
	stop->is_in_group_stop = WSTOPSIG(stop->status) != SIGTRAP;
	if (!stop->is_in_group_stop)
		tracee_hide_interruption(stop->thread->id);
	if (stop->loop->handlers->on_pause)
		stop->loop->handlers->on_pause(stop);
}

static void on_stop(struct stop *stop, int event)
{
	struct traced_thread *thread = stop->thread;
	bool is_call_stop = WSTOPSIG(stop->status) == STOP_SYSCALL;

	thread->is_in_vfork = false;
	thread->held_status = 0;
	if (event != PTRACE_EVENT_EXEC)
		resumption_settle(&thread->resumption, thread->id, is_call_stop);
	if (event == PTRACE_EVENT_EXEC) {
		on_exec(stop);
	} else if (is_call_stop) {
		on_call(stop);
	} else if (event == PTRACE_EVENT_STOP) {
		on_pause(stop);
	} else if (event == PTRACE_EVENT_EXIT) {
		thread->is_exiting = true;
		if (stop->loop->handlers->on_exit)
			stop->loop->handlers->on_exit(stop);
	} else if (event && event != PTRACE_EVENT_VFORK_DONE) {
		on_clone(stop);
	} else if (!event) {
		on_signal(stop);
	}
}

static bool is_watched(const struct stop *stop)
{
	return stop->thread->needs_privileges || stop->thread->resumption.may_recur ||
	       (stop->loop->phase != PHASE_LEAVING && stop->loop->handlers->is_watched(stop));
}

/* The kernel takes any stop for the one that we asked for, so we may have to ask again. */
static void resume(struct stop *stop)
{
	struct traced_thread *thread = stop->thread;
	bool watched = is_watched(stop), owes_stop = thread->needs_privileges;
	int event = stop->status >> 16;
	bool is_answer =
		event == PTRACE_EVENT_STOP || event == PTRACE_EVENT_EXIT || thread->is_in_vfork;

	if (thread->is_awaited && !is_answer && !owes_stop)
		traced_thread_interrupt(thread);
	else if (stop->loop->phase == PHASE_LEAVING)
		thread->is_awaited = owes_stop = owes_stop || thread_has_trap_pending(thread->id);
	else
		thread->is_awaited = false;
	thread->was_unwatched |= !watched;
	if (!watched)
		thread->resumption.began_us = 0;
	if (stop->is_in_group_stop && !owes_stop)
		ptrace(PTRACE_LISTEN, thread->id, 0, 0);
	else
		ptrace(watched ? PTRACE_SYSCALL : PTRACE_CONT, thread->id, 0, (long)stop->signal);
	if (stop->must_take_signal)
		waitid(P_PID, (id_t)thread->id, &(siginfo_t){ 0 },
		       WSTOPPED | WEXITED | WNOWAIT | __WALL);
}

/* A new thread may stop before its parent has told us what it shares. */
static void hold(struct trace_loop *loop, struct traced_thread *thread, int status)
{
	if (status >> 16 == PTRACE_EVENT_EXIT) {
		ptrace(PTRACE_CONT, thread->id, 0, 0);
		return;
	}
	thread->held_status = status;
	thread->held_until_us = g_get_monotonic_time() + HOLD_US;
	thread->is_awaited = true;
	loop->due_us = MIN(loop->due_us, thread->held_until_us);
}

static gboolean release_orphan(void *id, void *value, void *data)
{
	struct trace_loop *loop = data;
	struct traced_thread *thread = value;
	struct thread_status status;

	if (!thread->awaits_parent || !thread->held_status)
		return false;
	if (g_get_monotonic_time() < thread->held_until_us) {
		loop->due_us = MIN(loop->due_us, thread->held_until_us);
		return false;
	}
	/* What killed a parent would have killed its threads too, so this one's is only slow. */
	if (thread_status_read(thread->id, &status) && status.process != thread->id)
		return false;
	if (loop->handlers->on_orphan)
		loop->handlers->on_orphan(thread->id);
	ptrace(PTRACE_DETACH, thread->id, 0, 0);
	clear_thread(id, thread, loop);
	return true;
}

static void on_end(struct trace_loop *loop, pid_t id, int status)
{
	remove_thread(loop, id);
	if (loop->command && id == loop->command->pid && !loop->is_done) {
		loop->command->status = status;
		loop->is_done = true;
	}
}

static void handle_status(struct trace_loop *loop, pid_t id, int status)
{
	struct stop stop = { .loop = loop, .status = status };
	int event = status >> 16;

	if (!WIFSTOPPED(status)) {
		on_end(loop, id, status);
		return;
	}
	stop.thread = find_or_add_thread(loop, id);
	if (stop.thread->awaits_parent && event != PTRACE_EVENT_EXEC) {
		hold(loop, stop.thread, status);
		return;
	}
	on_stop(&stop, event);
	if (stop.status != status)
		handle_status(loop, id, stop.status);
	else if (stop.is_kept)
		stop.thread->is_awaited = false;
	else if (!stop.is_let_go)
		resume(&stop);
	else if (!ptrace(PTRACE_DETACH, id, 0, 0))
		remove_thread(loop, id);
}

static void await_signal(struct trace_loop *loop, gint64 timeout_us)
{
	struct timespec timeout = { timeout_us / G_USEC_PER_SEC,
				    timeout_us % G_USEC_PER_SEC * 1000 };
	sigset_t awaited;

	if (loop->command && !loop->is_done) {
		/* All that are pending, or SIGCHLD would starve those with higher numbers. */
		while (child_await_signal(loop->command, timeout_us))
			timeout_us = 0;
		return;
	}
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	if (!loop->command && !loop->is_brief)
		sigaddset(&awaited, SIGTERM);
	loop->is_done |= sigtimedwait(&awaited, NULL, &timeout) == SIGTERM;
}

/* All that have stopped are collected before any goes on, or the first few would starve the rest.
 */
static void handle_stops(struct trace_loop *loop, gint64 timeout_us)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct wait_result));
	struct wait_result next;

	await_signal(loop, MAX(timeout_us, 0));
	while ((next.thread = waitpid(-1, &next.status, __WALL | WNOHANG)) > 0)
		g_array_append_val(all, next);
	for (guint i = 0; i < all->len; i++) {
		next = g_array_index(all, struct wait_result, i);
		handle_status(loop, next.thread, next.status);
	}
}

void trace_loop_run(struct trace_loop *loop, gint64 duration_us, trace_timer *timer)
{
	gint64 now = g_get_monotonic_time(), end = duration_us ? now + duration_us : G_MAXINT64;

	loop->phase = PHASE_FOLLOWING;
	for (; now < end && !loop->is_done && (loop->command || g_hash_table_size(loop->threads));
	     now = g_get_monotonic_time()) {
		if (now >= loop->due_us) {
			gint64 next = timer ? timer(loop, now) : now + IDLE_US;

			loop->due_us = MIN(next, end);
			g_hash_table_foreach_remove(loop->threads, release_orphan, loop);
		}
		handle_stops(loop, loop->due_us - g_get_monotonic_time());
	}
}

static gboolean is_awaited(G_GNUC_UNUSED void *id, void *value, G_GNUC_UNUSED void *unused)
{
	const struct traced_thread *thread = value;
	struct thread_status status;

	return thread->is_awaited && thread_status_read(thread->id, &status) &&
	       !strchr("ZX", status.state);
}

bool trace_loop_await_stops(struct trace_loop *loop)
{
	gint64 deadline =
		g_get_monotonic_time() + (loop->is_brief ? BRIEF_TIMEOUT_US : TRACE_TIMEOUT_US);

	handle_stops(loop, 0);
	while (g_hash_table_find(loop->threads, is_awaited, NULL)) {
		if (g_get_monotonic_time() > deadline)
			return false;
		handle_stops(loop, POLL_US);
		g_hash_table_foreach_remove(loop->threads, release_orphan, loop);
	}
	return true;
}

/* One that sleeps in a resumed call must get its own arguments back. */
static void stop_unless_at_rest(G_GNUC_UNUSED void *id, void *value, G_GNUC_UNUSED void *unused)
{
	struct traced_thread *thread = value;

	if (!thread->is_awaited &&
	    (thread->resumption.state != RESUMPTION_NONE || !traced_thread_is_at_rest(thread)))
		traced_thread_interrupt(thread);
}

void trace_loop_leave(struct trace_loop *loop)
{
	loop->phase = PHASE_LEAVING;
	g_hash_table_foreach(loop->threads, stop_unless_at_rest, NULL);
	trace_loop_await_stops(loop);
}
