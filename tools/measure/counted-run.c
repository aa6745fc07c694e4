/* SPDX-License-Identifier: MIT */
/*
 * Every system call stops a thread, so that code is made ready as it is mapped,
 * and counted before it goes. A seccomp filter would stop at fewer, but would
 * stay in the program after us.
 */
#include "measure/counted-run.h"

#include <sys/mman.h>
#include <unistd.h>

#include "elf/program.h"
#include "process/trace-loop.h"

struct counted_run {
	struct trace_loop loop;
	const struct invocation *invocation;
	bool quiet;
	struct page_count *count;
	struct breakdown *breakdown;
	GError **error;
	bool has_executed; /* until then the child is a copy of us, and is not counted */
};

struct counted_thread {
	struct traced_thread traced;
	bool maps_code, is_in_exec; /* what its system call does, if it succeeds */
};

static struct counted_run *run_of(const struct stop *stop)
{
	return (struct counted_run *)stop->loop;
}

static struct counted_thread *thread_of(const struct stop *stop)
{
	return (struct counted_thread *)stop->thread;
}

static bool is_watched(const struct stop *stop)
{
	return run_of(stop)->has_executed && run_of(stop)->count;
}

/* The loop lets such a program go after its exec, but only if the file is readable. */
static bool runs_privileged(pid_t thread, uint64_t path_address)
{
	g_autofree char *name = geteuid() ? tracee_read_path(thread, path_address) : NULL;
	g_autofree char *path = name ? g_strdup_printf("/proc/%d/%s/%s", thread,
						       *name == '/' ? "root" : "cwd", name) :
				       NULL;

	return path && !access(path, X_OK) && program_is_privileged(path);
}

static void on_call_entry(struct stop *stop, const struct call_stop *call)
{
	struct page_count *count = run_of(stop)->count;
	const uint64_t *arguments = call->arguments;
	pid_t id = stop->thread->id;

	thread_of(stop)->maps_code = call->call == CALL_MMAP && arguments[2] & PROT_EXEC &&
				     !(arguments[3] & MAP_ANONYMOUS);
	if (call->call == CALL_EXECVE || call->call == CALL_EXECVEAT ||
	    call->call == CALL_EXIT_GROUP ||
	    (call->call == CALL_MUNMAP &&
	     page_count_may_have_code_in(count, arguments[0], arguments[1])))
		page_count_collect(count, id);
	if (call->call == CALL_EXECVE || call->call == CALL_EXECVEAT)
		breakdown_sample_before_exec(run_of(stop)->breakdown, id);
	stop->is_let_go = call->call == CALL_EXECVE && runs_privileged(id, arguments[0]);
	count->unread += stop->is_let_go;
}

static void on_call_exit(struct stop *stop, const struct call_stop *call)
{
	struct counted_thread *thread = thread_of(stop);
	struct page_count *count = run_of(stop)->count;
	pid_t id = stop->thread->id;

	if (thread->maps_code && !call->failed)
		page_count_prepare(count, id, call->is_32_bit, &stop->status);
	if (thread->is_in_exec && id == stop->loop->command->pid)
		page_count_note_executable(count, id);
	thread->maps_code = thread->is_in_exec = false;
}

/* What a survivor does once the command has ended is not counted. */
static void on_call(struct stop *stop, const struct call_stop *call)
{
	if (stop->loop->phase == PHASE_FOLLOWING && run_of(stop)->count)
		(call->is_entry ? on_call_entry : on_call_exit)(stop, call);
}

static void on_exec(struct stop *stop)
{
	struct counted_thread *thread = thread_of(stop);

	run_of(stop)->has_executed = true;
	if (run_of(stop)->count)
		run_of(stop)->count->unread += stop->thread->needs_privileges;
	thread->maps_code = thread->is_in_exec = !stop->thread->needs_privileges;
}

/* One that merely returns leaves its pages to the others. */
static void on_exit_stop(struct stop *stop)
{
	pid_t id = stop->thread->id;

	if (!run_of(stop)->has_executed || stop->loop->phase != PHASE_FOLLOWING)
		return;
	breakdown_sample(run_of(stop)->breakdown, id, NULL);
	if (run_of(stop)->count && (WIFSIGNALED(tracee_event_message(id)) || !tgkill(id, id, 0)))
		page_count_collect(run_of(stop)->count, id);
}

static const struct trace_handlers handlers = {
	.thread_size = sizeof(struct counted_thread),
	.is_watched = is_watched,
	.on_call = on_call,
	.on_exec = on_exec,
	.on_exit = on_exit_stop,
};

static void collect_survivor(void *id, G_GNUC_UNUSED void *thread, void *data)
{
	const struct counted_run *run = data;

	breakdown_sample(run->breakdown, GPOINTER_TO_INT(id), NULL);
	if (run->count)
		page_count_collect(run->count, GPOINTER_TO_INT(id));
}

/* Returns NULL if it fails. */
static void *trace(void *data)
{
	struct counted_run *run = data;
	struct child *child = run->loop.command;
	char *const *arguments = run->invocation->arguments;

	if (!child_start_held(child, arguments, run->invocation->environment, run->quiet,
			      run->error))
		return NULL;
	if (!trace_loop_seize(&run->loop, child->pid)) {
		error_set_errno(run->error,
				"cannot trace %s; measure needs ptrace, which a sandbox, "
				"kernel.yama.ptrace_scope or another tracer may forbid",
				arguments[0]);
		child_abandon(child);
		return NULL;
	}
	child_release(child);
	trace_loop_run(&run->loop, 0, NULL);
	g_hash_table_foreach(run->loop.threads, collect_survivor, run);
	trace_loop_leave(&run->loop);
	return child_close(child, arguments[0], run->error) ? run : NULL;
}

int counted_run(const struct invocation *invocation, bool quiet, struct page_count *count,
		struct breakdown *breakdown, GError **error)
{
	struct counted_run run = { .invocation = invocation,
				   .quiet = quiet,
				   .count = count,
				   .breakdown = breakdown,
				   .error = error };
	struct child child;
	GThread *thread;
	int status;

	if (!arch_can_trace) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "measure works only on x86-64");
		return -1;
	}
	trace_loop_init(&run.loop, &handlers, &child);
	child_block_signals();
	thread = g_thread_try_new("tracer", trace, &run, error);
	status = thread && g_thread_join(thread) ? child_exit_status(&child) : -1;
	trace_loop_clear(&run.loop);
	return status;
}
