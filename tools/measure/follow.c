/* SPDX-License-Identifier: MIT */
/*
 * Every system call stops a thread, so that code is made ready as it is mapped,
 * and counted before it goes. A seccomp filter would stop at fewer, but would
 * stay in the program after us. Signals and job control pass straight through.
 */
#include "measure/follow.h"

#include <sys/mman.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "elf/program.h"
#include "process/child.h"
#include "process/tracee.h"

#define OPTIONS                                                                                   \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
	 PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT)
#define IDLE_US G_USEC_PER_SEC
#define STOPS_PER_SIGNAL_CHECK 256

/* What to do when a thread's system call returns. */
enum errand { ERRAND_NONE, ERRAND_PREPARE, ERRAND_PREPARE_IMAGE };

struct follower {
	char *const *arguments;
	bool quiet;
	struct page_count *count;
	GError **error;
	struct child child;
	GHashTable *errands; /* by thread, for all that we have seen */
	bool has_executed, has_ended;
};

static void set_errand(struct follower *follower, pid_t thread, enum errand errand)
{
	g_hash_table_insert(follower->errands, GINT_TO_POINTER(thread), GINT_TO_POINTER(errand));
}

/* A traced program would not get its privileges. */
static bool runs_privileged(pid_t thread, uint64_t path_address)
{
	g_autofree char *name = geteuid() ? tracee_read_path(thread, path_address) : NULL;
	g_autofree char *path = name ? g_strdup_printf("/proc/%d/%s/%s", thread,
						       *name == '/' ? "root" : "cwd", name) :
				       NULL;

	return path && !access(path, X_OK) && program_inspect(path).is_privileged;
}

/* Returns false to let the thread go. */
static bool on_call_entry(struct follower *follower, pid_t thread, const struct call_stop *stop)
{
	const uint64_t *arguments = stop->arguments;

	if (stop->call == CALL_MMAP && arguments[2] & PROT_EXEC && !(arguments[3] & MAP_ANONYMOUS))
		set_errand(follower, thread, ERRAND_PREPARE);
	if (stop->call == CALL_EXECVE || stop->call == CALL_EXECVEAT ||
	    stop->call == CALL_EXIT_GROUP ||
	    (stop->call == CALL_MUNMAP &&
	     page_count_may_have_code_in(follower->count, arguments[0], arguments[1])))
		page_count_collect(follower->count, thread);
	if (stop->call != CALL_EXECVE || !runs_privileged(thread, arguments[0]))
		return true;
	follower->count->unread++;
	return false;
}

/* May replace *status with later news of the thread. */
static bool on_call(struct follower *follower, pid_t thread, int *status)
{
	enum errand errand =
		GPOINTER_TO_INT(g_hash_table_lookup(follower->errands, GINT_TO_POINTER(thread)));
	struct call_stop stop;

	if (!tracee_call_stop(thread, &stop))
		return true;
	set_errand(follower, thread, ERRAND_NONE);
	if (stop.is_entry)
		return on_call_entry(follower, thread, &stop);
	if (errand != ERRAND_NONE && !stop.failed)
		page_count_prepare(follower->count, thread, stop.is_32_bit, status);
	if (errand == ERRAND_PREPARE_IMAGE && thread == follower->child.pid)
		page_count_note_executable(follower->count, thread);
	return true;
}

/* A thread that calls exec takes the number of its process. */
static void on_exec(struct follower *follower, pid_t thread)
{
	unsigned long former = 0;

	ptrace(PTRACE_GETEVENTMSG, thread, 0, &former);
	g_hash_table_remove(follower->errands, GINT_TO_POINTER((pid_t)former));
	set_errand(follower, thread, ERRAND_PREPARE_IMAGE);
	follower->has_executed = true;
}

/* One that merely returns leaves its pages to the others. */
static void on_exit_stop(struct follower *follower, pid_t thread)
{
	unsigned long status = 0;

	ptrace(PTRACE_GETEVENTMSG, thread, 0, &status);
	if (WIFSIGNALED(status) || !tgkill(thread, thread, 0))
		page_count_collect(follower->count, thread);
}

static void on_other_stop(struct follower *follower, pid_t thread, int status)
{
	int event = status >> 16, number = WSTOPSIG(status);

	if (!g_hash_table_contains(follower->errands, GINT_TO_POINTER(thread)))
		set_errand(follower, thread, ERRAND_NONE);
	if (event == PTRACE_EVENT_EXEC) {
		on_exec(follower, thread);
	} else if (event == PTRACE_EVENT_EXIT && follower->has_executed) {
		on_exit_stop(follower, thread);
	} else if (!event) {
		tracee_hide_interruption(thread);
	}
	if (event == PTRACE_EVENT_STOP && number != SIGTRAP)
		ptrace(PTRACE_LISTEN, thread, 0, 0);
	else /* Until its first exec, the child is a copy of us, and is not counted. */
		ptrace(follower->has_executed ? PTRACE_SYSCALL : PTRACE_CONT, thread, 0,
		       (long)(event ? 0 : number));
}

static void on_news(struct follower *follower, pid_t thread, int status)
{
	int first = status;

	if (WIFSTOPPED(status) && WSTOPSIG(status) == STOP_SYSCALL) {
		bool keep = on_call(follower, thread, &status);

		if (!keep)
			g_hash_table_remove(follower->errands, GINT_TO_POINTER(thread));
		if (status == first) {
			ptrace(keep ? PTRACE_SYSCALL : PTRACE_DETACH, thread, 0, 0);
			return;
		}
	}
	if (WIFSTOPPED(status)) {
		on_other_stop(follower, thread, status);
		return;
	}
	g_hash_table_remove(follower->errands, GINT_TO_POINTER(thread));
	if (thread == follower->child.pid) {
		follower->child.status = status;
		follower->has_ended = true;
	}
}

static void follow(struct follower *follower)
{
	GHashTableIter survivors;
	void *thread;

	for (unsigned int stops = 1; !follower->has_ended; stops++) {
		int status;
		pid_t pid = waitpid(-1, &status, __WALL | WNOHANG);

		if (pid > 0)
			on_news(follower, pid, status);
		if (pid <= 0)
			child_await_signal(&follower->child, IDLE_US);
		else if (stops % STOPS_PER_SIGNAL_CHECK == 0)
			while (child_await_signal(&follower->child, 0))
				;
	}
	g_hash_table_iter_init(&survivors, follower->errands);
	while (g_hash_table_iter_next(&survivors, &thread, NULL))
		page_count_collect(follower->count, GPOINTER_TO_INT(thread));
}

static void *trace(void *data)
{
	struct follower *follower = data;
	struct child *child = &follower->child;

	if (!child_start_held(child, follower->arguments, environ, follower->quiet,
			      follower->error))
		return NULL;
	if (ptrace(PTRACE_SEIZE, child->pid, 0, (long)OPTIONS)) {
		error_set_errno(follower->error,
				"cannot trace %s; measure needs ptrace, which a sandbox, "
				"kernel.yama.ptrace_scope or another tracer may forbid",
				follower->arguments[0]);
		child_abandon(child);
		return NULL;
	}
	child_release(child);
	follow(follower);
	return child_close(child, follower->arguments[0], follower->error) ? follower : NULL;
}

/* When the tracing thread ends, the kernel lets go of the survivors without disturbing them. */
int follow_command(char *const arguments[], bool quiet, struct page_count *count, GError **error)
{
	g_autoptr(GHashTable) errands = g_hash_table_new(NULL, NULL);
	struct follower follower = { .arguments = arguments,
				     .quiet = quiet,
				     .count = count,
				     .error = error,
				     .errands = errands };
	GThread *thread;

	if (!arch_can_trace) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "measure works only on x86-64");
		return -1;
	}
	child_block_signals();
	thread = g_thread_try_new("tracer", trace, &follower, error);
	return thread && g_thread_join(thread) ? child_exit_status(&follower.child) : -1;
}
