/* SPDX-License-Identifier: MIT */
/*
 * Stopping a thread cuts its system call short. Most calls are then restarted. One that
 * had moved some bytes would return, so the thread is sent to move the rest by itself.
 */
#include "process/hold.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "arch/way-back.h"
#include "base/file.h"
#include "process/refusal.h"
#include "process/remainder.h"
#include "process/seize.h"

struct held_thread {
	struct traced_thread traced;
	bool is_kept;
	bool is_foreign; /* the process that was being forked as we came */
};

struct attempt {
	const struct hold_job *job;
	GError **error;
};

static const uint8_t no_code[WAY_BACK_BYTES];

static struct hold *hold_of(struct trace_loop *loop)
{
	return (struct hold *)loop;
}

static bool is_watched(G_GNUC_UNUSED const struct stop *stop)
{
	return false;
}

static void on_call(G_GNUC_UNUSED struct stop *stop, G_GNUC_UNUSED const struct call_stop *call)
{
}

/* It is still inside the call, and stops again on its way to the new program. */
static void on_exec(struct stop *stop)
{
	stop->thread->is_awaited = true;
	((struct held_thread *)stop->thread)->is_kept = false;
}

static void on_clone(G_GNUC_UNUSED struct stop *stop, struct traced_thread *child, uint64_t flags)
{
	((struct held_thread *)child)->is_foreign = !(flags & CLONE_THREAD);
}

static void on_pause(struct stop *stop)
{
	stop->is_kept = !hold_of(stop->loop)->awaits_exec || stop->thread->is_awaited;
	((struct held_thread *)stop->thread)->is_kept = stop->is_kept;
	stop->loop->is_done = stop->is_kept;
}

static const struct trace_handlers handlers = {
	.thread_size = sizeof(struct held_thread),
	.is_watched = is_watched,
	.on_call = on_call,
	.on_exec = on_exec,
	.on_clone = on_clone,
	.on_pause = on_pause,
};

static void on_seize(G_GNUC_UNUSED struct trace_loop *loop, struct traced_thread *thread)
{
	traced_thread_interrupt(thread);
}

static bool stop_threads(struct hold *hold, const struct hold_job *job, GError **error)
{
	if (!job->before_exec)
		return seize_process(&hold->loop, job->process, on_seize, error) &&
		       (trace_loop_await_stops(&hold->loop) ||
			fail(error, "cannot stop process %d: it is stuck in the kernel",
			     job->process));
	if (!trace_loop_seize(&hold->loop, job->process)) {
		refusal_explain(job->process, errno, error);
		return false;
	}
	job->before_exec(job->data);
	trace_loop_run(&hold->loop, 0, NULL);
	return true;
}

static void list_thread(G_GNUC_UNUSED void *id, void *value, void *threads)
{
	const struct held_thread *thread = value;

	if (thread->is_kept && !thread->is_foreign)
		g_array_append_val(threads, thread->traced.id);
}

static bool look_inside(struct hold *hold, GError **error)
{
	struct registers registers;

	g_hash_table_foreach(hold->loop.threads, list_thread, hold->threads);
	hold->thread = hold->threads->len ? g_array_index(hold->threads, pid_t, 0) : 0;
	if (!hold->thread || !registers_read(hold->thread, &registers))
		return fail(error, "process %d has ended", hold->process);
	hold->code.is_32_bit = registers_are_32_bit(&registers);
	hold->memory = process_open_memory(hold->thread);
	if (hold->memory < 0)
		return fail_errno(error, "cannot open the memory of process %d", hold->process);
	return memory_map_read(&hold->map, hold->thread, error);
}

/* The vDSO is whole pages, and so has room at its end. An earlier hold may have left the code. */
static bool put_way_back(struct hold *hold)
{
	const uint8_t *code = way_back_code(hold->code.is_32_bit);
	const off_t place = (off_t)(hold->map.vdso_end - WAY_BACK_BYTES);
	uint8_t old[WAY_BACK_BYTES];

	if (hold->code.system_call || pread(hold->memory, old, sizeof(old), place) != sizeof(old))
		return hold->code.system_call;
	hold->may_erase_code = !memcmp(old, no_code, sizeof(old));
	if (hold->may_erase_code ? pwrite(hold->memory, code, sizeof(old), place) == sizeof(old) :
				   !memcmp(old, code, sizeof(old)))
		hold->code.system_call = (uint64_t)place;
	return hold->code.system_call;
}

static void finish_transfer(struct hold *hold, pid_t thread)
{
	struct remainder rest;
	struct registers own;

	if (!remainder_init(&rest, thread, hold->memory))
		return;
	own = rest.registers;
	if (remainder_of_transfer(&rest) && put_way_back(hold) &&
	    way_back_from_transfer(&own, &rest.registers, hold->memory, rest.top,
				   hold->code.system_call) &&
	    registers_write(thread, &rest.registers))
		hold->may_erase_code = false;
}

static void let_go(G_GNUC_UNUSED void *id, void *thread, G_GNUC_UNUSED void *unused)
{
	ptrace(PTRACE_DETACH, ((struct traced_thread *)thread)->id, 0, 0);
}

static bool erase_way_back(const struct hold *hold)
{
	return hold->may_erase_code && hold->code.system_call &&
	       pwrite(hold->memory, no_code, sizeof(no_code), (off_t)hold->code.system_call) > 0;
}

/* The end of this thread lets go of those that did not stop. */
static void *hold_and_act(void *data)
{
	const struct attempt *attempt = data;
	const struct hold_job *job = attempt->job;
	struct hold hold = { .process = job->process,
			     .threads = g_array_new(false, false, sizeof(pid_t)),
			     .memory = -1,
			     .awaits_exec = job->before_exec };
	bool done;

	trace_loop_init(&hold.loop, &handlers, NULL);
	hold.loop.is_brief = true;
	done = stop_threads(&hold, job, attempt->error);
	done &= look_inside(&hold, done ? attempt->error : NULL);
	for (guint i = 0; hold.memory >= 0 && i < hold.threads->len; i++)
		finish_transfer(&hold, g_array_index(hold.threads, pid_t, i));
	done = done && job->action(&hold, job->data, attempt->error);
	erase_way_back(&hold);
	g_hash_table_foreach(hold.loop.threads, let_go, NULL);
	trace_loop_clear(&hold.loop);
	memory_map_clear(&hold.map);
	descriptor_close(hold.memory);
	g_array_unref(hold.threads);
	return GINT_TO_POINTER(done);
}

bool hold_process(const struct hold_job *job, GError **error)
{
	struct attempt attempt = { job, error };
	GThread *thread = g_thread_try_new(NULL, hold_and_act, &attempt, error);

	return thread && g_thread_join(thread);
}

/* A filter may answer any call by killing the process. Only root can have it passed over. */
static bool choose_thread(const struct hold *hold, pid_t *thread)
{
	for (guint i = 0; i < hold->threads->len; i++) {
		*thread = g_array_index(hold->threads, pid_t, i);
		if (!thread_has_own_filter(*thread) || tracee_suspend_seccomp(*thread, true))
			return true;
	}
	return false;
}

bool hold_begin_injection(struct hold *hold, struct injection *injection, GError **error)
{
	pid_t thread;

	if (!choose_thread(hold, &thread))
		return fail(
			error,
			"it has a seccomp filter, which only root with CAP_SYS_ADMIN can pass over; --traps needs no system call of it");
	if (!put_way_back(hold))
		return fail(error, "its vDSO is missing, full or cannot be written");
	return (injection_begin(injection, thread, hold->code) &&
		injection_secure(injection, hold->memory, hold->code.system_call)) ||
	       fail(error, "its stack is full");
}

GArray *hold_find_interrupted(const struct hold *hold)
{
	GArray *addresses = g_array_new(false, false, sizeof(uint64_t));
	struct registers registers;

	for (guint i = 0; i < hold->threads->len; i++)
		if (registers_read(g_array_index(hold->threads, pid_t, i), &registers))
			registers_find_interrupted(&registers, hold->memory, addresses);
	return addresses;
}
