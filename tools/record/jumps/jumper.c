/* SPDX-License-Identifier: MIT */
/* The jumper's clock, its runs, and its beginning and end. */
#include "record/jumps/jumper.h"

#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/futex.h>

#include "base/text.h"
#include "record/jumps/edges.h"
#include "record/jumps/maps-readers.h"
#include "record/jumps/unseen.h"

#define SWEEP_US 5000 /* at least, between looks for runs that have ended */
#define LEAST_LOOK_US 20000 /* between looks at the processes, which grow rarer */
#define MOST_LOOK_US 500000
#define LOOKS_PER_DOUBLING 8
#define GRACE_US G_USEC_PER_SEC /* for a daemon to start, once the command has ended */

struct clock {
	gint64 start_us, sweep_us, look_us, busy_us;
	int process; /* its directory in /proc, which no later one with its ID shares */
	bool is_over;
};

/* For the handler of SIGTERM. */
static uint32_t own_bell, *bell = &own_bell;
static volatile sig_atomic_t is_asked_to_end;

struct jump_run *jumper_add_run(struct jumper *jumper, uint32_t number, uint64_t work)
{
	const struct watch_request *request = jumper->request;
	struct jump_run *run = jump_run_new(
		run_counts_new(request->selection.calls ? RECORDER_CALLS : RECORDER_JUMPS,
			       request->interval_ms, work, request->selection.is_running),
		request->interval_ms);

	run->number = number;
	g_hash_table_insert(jumper->runs, GUINT_TO_POINTER(number), run);
	return run;
}

void jumper_note_failure(struct jumper *jumper, const char *what, GError *error)
{
	g_hash_table_add(jumper->failures,
			 g_strdup_printf("%s is not recorded whole: %s; --traps may do better",
					 what, error->message));
	g_error_free(error);
}

bool jumper_owns(const struct jumper *jumper, const struct code_mapping *mapping)
{
	for (guint i = 0; i < jumper->own_files->len; i++)
		if (g_array_index(jumper->own_files, uint64_t, i) == mapping->inode &&
		    strstr(mapping->path, "memfd:" RUN_FILE_MARK))
			return true;
	return false;
}

bool jumper_is_in(const struct jumper *jumper, pid_t process)
{
	g_auto(MemoryMap) map = { 0 };
	bool any = false;

	memory_map_read_process(&map, process);
	for (guint i = 0; i < map.shared->len; i++)
		any |= jumper_owns(jumper, memory_map_shared(&map, i));
	return any && process != getpid();
}

static void note_agents_failures(struct jumper *jumper, const struct jump_run *run)
{
	const char *name = jump_run_placement(run, 0)->plan->module.name;

	if (run->page->failure)
		jumper_note_failure(jumper, name,
				    g_error_new(HOTORDER_ERROR, ERROR_FAILED,
						"it cannot change its own code, or a library's: %s",
						g_strerror((int)run->page->failure)));
	if (run->page->may_lack_libraries)
		g_hash_table_add(
			jumper->failures,
			g_strdup_printf(
				"%s may have loaded libraries that are not recorded, under a seccomp "
				"filter, a chroot or a debugger, or with no descriptor to spare",
				name));
	if (run->page->shows_image)
		g_hash_table_add(
			jumper->failures,
			g_strdup_printf(
				"%s changed the mapping of its code, and then loaded a library that "
				"may find a patched copy's name for it in /proc; --traps uses no copy",
				name));
}

static void end_run(struct jumper *jumper, struct jump_run *run)
{
	g_autofree char *path =
		run == jumper->own_run ? NULL : board_file_path(&jumper->board, run->number);

	jump_run_take_marks(run);
	if (jumper->request->selection.calls)
		jumper->calls_without_caller += edges_take(run);
	if (run->page && run->placements->len)
		note_agents_failures(jumper, run);
	if (path)
		unlink(path);
	else
		jumper->own_run = NULL;
	g_async_queue_push(jumper->job->ended, jump_run_free(run));
}

/* An agent takes the lock a moment after its run has begun, unless it is killed first. */
static bool has_ended(const struct jumper *jumper, struct jump_run *run, gint64 now)
{
	if (now < run->look_us)
		return false;
	/* Without a lock to ask, we read the program's mappings, which holds it up. */
	if (!mappers_keep_locks(run->first_file))
		run->look_us = now + MIN((now - run->start_us) / LOOKS_PER_DOUBLING, MOST_LOOK_US);
	return (run == jumper->own_run || !run->page || g_atomic_int_get(&run->page->is_held) ||
		now - run->start_us > (gint64)BOARD_PATIENCE_S * G_USEC_PER_SEC) &&
	       !jump_run_is_live(run);
}

/* Returns when the next interval ends. */
static gint64 sweep(struct jumper *jumper, gint64 now)
{
	const gint64 interval_us = (gint64)jumper->request->interval_ms * 1000;
	gint64 due = now + interval_us; /* a run that begins later is due no sooner */
	GHashTableIter each;
	void *value;

	g_hash_table_iter_init(&each, jumper->runs);
	while (g_hash_table_iter_next(&each, NULL, &value)) {
		struct jump_run *run = value;
		gint64 number = (now - run->start_us) / interval_us;

		if (has_ended(jumper, run, now)) {
			g_hash_table_iter_remove(&each);
			end_run(jumper, run);
			continue;
		}
		if (now >= run->due_us) {
			jump_run_take_marks(run);
			run_counts_begin_interval(run->counts, (uint64_t)number);
			run->due_us = run->start_us + (number + 1) * interval_us;
		}
		due = MIN(due, run->due_us);
	}
	return due;
}

static void look(struct jumper *jumper, struct clock *clock, struct unseen *unseen, gint64 now)
{
	const struct watch_request *request = jumper->request;
	bool is_there = !faccessat(clock->process, "stat", F_OK, 0) &&
			process_live_thread(request->process);
	GError *error = NULL;

	if (is_there)
		unseen_look(unseen);
	/* A command that has exec'd may have an agent by now, and two of us must not patch it. */
	jumper->is_injecting &= is_there && (request->selection.is_running ||
					     jumper_is_in(jumper, request->process));
	if (jumper->is_injecting && now >= jumper->next_stop_us && !jumper_inject(jumper, &error)) {
		jumper->is_injecting = false;
		if (process_live_thread(request->process))
			jumper_note_failure(jumper, "a new library", g_steal_pointer(&error));
		g_clear_error(&error);
	}
	if (is_there || g_hash_table_size(jumper->runs))
		clock->busy_us = now;
	else
		clock->is_over = request->selection.is_running || now - clock->busy_us > GRACE_US;
	clock->look_us = now + CLAMP((now - clock->start_us) / LOOKS_PER_DOUBLING, LEAST_LOOK_US,
				     MOST_LOOK_US);
}

static void await_bell(uint32_t rung, gint64 timeout_us)
{
	struct timespec timeout = { timeout_us / G_USEC_PER_SEC,
				    timeout_us % G_USEC_PER_SEC * 1000 };

	if (timeout_us > 0 && !is_asked_to_end)
		syscall(SYS_futex, bell, FUTEX_WAIT, rung, &timeout, NULL, 0);
}

static void follow(struct jumper *jumper, struct unseen *unseen)
{
	g_autofree char *path = g_strdup_printf("/proc/%d", jumper->request->process);
	g_auto(descriptor) process = open(path, O_PATH | O_CLOEXEC);
	gint64 now = g_get_monotonic_time(), due = now;
	const gint64 end =
		jumper->request->duration_us ? now + jumper->request->duration_us : G_MAXINT64;
	struct clock clock = { now, now, now + LEAST_LOOK_US, now, process, false };

	for (; now < end && !is_asked_to_end && !clock.is_over; now = g_get_monotonic_time()) {
		uint32_t rung = g_atomic_int_get(bell);

		if (jumper->board.board)
			board_serve(&jumper->board, jumper_answer, jumper);
		now = g_get_monotonic_time();
		if (now >= MIN(due, clock.sweep_us)) {
			due = sweep(jumper, now);
			clock.sweep_us = now + SWEEP_US;
		}
		if (now >= clock.look_us)
			look(jumper, &clock, unseen, now);
		await_bell(rung, MIN(MIN(due, clock.look_us), end) - g_get_monotonic_time());
	}
}

static void on_request_to_end(G_GNUC_UNUSED int number)
{
	is_asked_to_end = true;
	g_atomic_int_inc(bell);
}

/* A handler, and not a wait for the signal, since the thread must wait for the bell too. */
static void hear_requests_to_end(int how)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigaction(SIGTERM,
		  &(struct sigaction){ .sa_handler = on_request_to_end, .sa_flags = SA_RESTART },
		  NULL);
	pthread_sigmask(how, &signals, NULL);
}

static bool attach(struct jumper *jumper, GError **error)
{
	const struct watch_request *request = jumper->request;

	jumper->is_injecting = true;
	return jumper_inject(jumper, error) &&
	       (jumper->own_run || request->selection.modules || request->selection.build_id ||
		fail(error, "process %d has no code that can be recorded", request->process));
}

static bool start(struct jumper *jumper, GError **error)
{
	const struct watch_request *request = jumper->request;
	GError *failure = NULL;

	if (request->selection.is_running)
		return attach(jumper, error);
	if (!board_open(&jumper->board, request->board, error))
		return false;
	bell = &jumper->board.board->bell;
	jumper->is_injecting = request->lacks_agent && jumper_inject_at_exec(jumper, &failure);
	if (failure && !jumper->is_ready)
		g_propagate_error(error, failure);
	else if (failure)
		jumper_note_failure(jumper, "the command", failure);
	return jumper->is_ready || !request->lacks_agent;
}

static gboolean end_any_run(G_GNUC_UNUSED void *number, void *run, void *jumper)
{
	end_run(jumper, run);
	return true;
}

static gboolean is_live(G_GNUC_UNUSED void *number, void *run, G_GNUC_UNUSED void *unused)
{
	return jump_run_is_live(run);
}

static void add_line(void *line, G_GNUC_UNUSED void *value, void *lines)
{
	g_ptr_array_add(lines, g_strdup(line));
}

static void finish(struct jumper *jumper)
{
	const struct watch_request *request = jumper->request;
	GPtrArray *warnings = jumper->job->warnings;

	if (request->selection.is_running && jumper->own_run)
		jumper_restore(jumper);
	if (!request->selection.is_running && !request->duration_us &&
	    g_hash_table_find(jumper->runs, is_live, NULL))
		g_ptr_array_add(warnings, g_strdup(LEFT_RUNNING_WARNING));
	g_hash_table_foreach_remove(jumper->runs, end_any_run, jumper);
	g_hash_table_foreach(jumper->failures, add_line, warnings);
	board_describe(&jumper->board, warnings);
	if (jumper->calls_without_caller)
		g_ptr_array_add(
			warnings,
			g_strdup_printf(
				"a table of edges was full, so %s are counted without their callers",
				COUNTED(jumper->calls_without_caller, "call")));
	module_select_describe(jumper->selector, warnings, jumper->job->notes);
}

static bool record(struct recorder_job *job, GError **error)
{
	g_autoptr(GHashTable) runs = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) failures =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) maps_readers = maps_readers_new();
	g_autoptr(GArray) files = g_array_new(false, false, sizeof(uint64_t));
	struct jumper jumper = { .job = job,
				 .request = job->request,
				 .selector =
					 module_select_new(&job->request->selection, &jump_method),
				 .runs = runs,
				 .failures = failures,
				 .maps_readers = maps_readers,
				 .own_files = files };
	struct unseen unseen;
	bool has_begun;

	unseen_init(&unseen, jumper.selector, job->request->process, job->request->board);
	has_begun = start(&jumper, error);
	if (has_begun && !jumper.is_ready)
		job->tell_ready(module_select_has_found_any(jumper.selector));
	jumper.is_ready = true;
	hear_requests_to_end(SIG_UNBLOCK);
	if (has_begun)
		follow(&jumper, &unseen);
	hear_requests_to_end(SIG_BLOCK);
	finish(&jumper);
	board_close(&jumper.board);
	unseen_clear(&unseen);
	module_select_free(jumper.selector);
	return has_begun;
}

const struct release_recorder jump_recorder = {
	.title = JUMPER_TITLE,
	.patch = "jump",
	.record = record,
};
