/* SPDX-License-Identifier: MIT */
/*
 * A trap with no tracer kills the program, and a recorder that is killed loses its
 * runs. So the recorder is not in the process that users see and kill, but in a child
 * with a session and a name of its own. Each covers for the other: if hotorder dies,
 * the keeper leaves in good order, and if the keeper dies, hotorder takes any traps out.
 *
 * The keeper has two threads, so that reading DWARF never holds up the program.
 */
#include "record/release/keeper.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/directory.h"

#define PARENT_SOCKET (STDERR_FILENO + 1)
#define MAX_MESSAGE 4096
#define MAX_NOTES 20
#define SAVE_AFTER_US (5 * G_USEC_PER_SEC)

enum message_kind {
	MESSAGE_READY = 'R',
	MESSAGE_ARMED = 'A',
	MESSAGE_ERROR = 'E',
	MESSAGE_WARNING = 'W',
	MESSAGE_NOTE = 'N'
};

struct keeper_job {
	struct recorder_job job; /* the last thing in its queue is the keeper's job itself */
	const struct release_recorder *recorder;
};

static void send_message(enum message_kind kind, const char *text)
{
	g_autofree char *message = g_strdup_printf("%c%s", kind, text);

	send(PARENT_SOCKET, message, MIN(strlen(message), MAX_MESSAGE),
	     MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void tell_ready(bool has_found_any)
{
	send_message(has_found_any ? MESSAGE_ARMED : MESSAGE_READY, "");
}

static void send_lines(enum message_kind kind, const GPtrArray *lines)
{
	for (guint i = 0; i < MIN(lines->len, MAX_NOTES); i++)
		send_message(kind, lines->pdata[i]);
}

static void *record(void *data)
{
	struct keeper_job *ours = data;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;

	ours->job.notes = notes;
	ours->job.warnings = warnings;
	if (!ours->recorder->record(&ours->job, &error))
		send_message(MESSAGE_ERROR, error->message);
	send_lines(MESSAGE_WARNING, warnings);
	send_lines(MESSAGE_NOTE, notes);
	g_async_queue_push(ours->job.ended, ours);
	return NULL;
}

static void add_run(struct profile **runs, struct run_counts *counts)
{
	g_autoptr(Profile) run = run_counts_profile(counts);

	run_counts_free(counts);
	if (run && *runs)
		profile_merge(*runs, run);
	else if (run)
		*runs = g_steal_pointer(&run);
}

/* Ever more seldom, so that a long job leaves few files. A failure is tried again later. */
static void save_runs(struct keeper_job *job, const char *directory)
{
	gint64 start = g_get_monotonic_time(), due = start + SAVE_AFTER_US;
	g_autoptr(Profile) runs = NULL;
	g_autoptr(GError) error = NULL;

	for (void *next; (next = g_async_queue_pop(job->job.ended)) != job;) {
		add_run(&runs, next);
		if (!runs || g_get_monotonic_time() < due)
			continue;
		if (directory_add(directory, runs, NULL))
			g_clear_pointer(&runs, profile_free);
		due = start + 2 * (g_get_monotonic_time() - start);
	}
	if (runs && !directory_add(directory, runs, &error)) {
		g_prefix_error(&error, "the recording is lost: ");
		send_message(MESSAGE_WARNING, error->message);
	}
}

/* So that neither `pkill hotorder` nor `pkill -f hotorder` takes both of us. */
static void set_title(const char *title)
{
	g_autofree char *arguments = NULL;
	gsize size;

	prctl(PR_SET_NAME, title);
	if (g_file_get_contents("/proc/self/cmdline", &arguments, &size, NULL) &&
	    !strcmp(arguments, program_invocation_name))
		strncpy(program_invocation_name, title, size - 1);
}

static bool leave_session(int socket, pid_t parent)
{
	struct rlimit files;
	int nothing;

	setsid();
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max; /* each process costs one */
		setrlimit(RLIMIT_NOFILE, &files);
	}
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) || getppid() != parent ||
	    dup2(socket, PARENT_SOCKET) < 0)
		return false;
	nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	dup2(nothing, STDIN_FILENO);
	dup2(nothing, STDOUT_FILENO);
	close_range(PARENT_SOCKET + 1, ~0u, 0);
	return true;
}

static _Noreturn void be_keeper(struct keeper_job *job, const char *directory, int socket,
				pid_t parent)
{
	g_autoptr(GError) error = NULL;
	GThread *thread;
	char go;

	set_title(job->recorder->title);
	if (!leave_session(socket, parent) || read(PARENT_SOCKET, &go, sizeof(go)) <= 0)
		_exit(0);
	job->job.ended = g_async_queue_new();
	job->job.tell_ready = tell_ready;
	thread = g_thread_try_new(job->recorder->title, record, job, &error);
	if (thread)
		save_runs(job, directory);
	else
		send_message(MESSAGE_ERROR, error->message);
	_exit(0);
}

bool keeper_start(struct keeper *keeper, const struct watch_request *request, const char *directory,
		  GError **error)
{
	void *traced_pids = mmap(NULL, MAX_PROCESS_ID, PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t parent = getpid();
	int ends[2];

	keeper->traced_pids = traced_pids == MAP_FAILED ? NULL : traced_pids;
	keeper->notes = g_ptr_array_new_with_free_func(g_free);
	keeper->warnings = g_ptr_array_new_with_free_func(g_free);
	if (!keeper->traced_pids || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_errno(error, "cannot start the recorder");
	keeper->socket = ends[0];
	keeper->pid = fork();
	if (!keeper->pid) {
		close(ends[0]);
		be_keeper(&(struct keeper_job){ { .request = request, .traced_pids = traced_pids },
						keeper->recorder },
			  directory, ends[1], parent);
	}
	if (keeper->pid < 0)
		error_set_errno(error, "cannot start the recorder");
	close(ends[1]);
	keeper->has_ended = keeper->pid < 0;
	return !keeper->has_ended;
}

/* Returns the kind of message, or 0 when there are no more. */
static int receive_message(const struct keeper *keeper, char **text)
{
	char message[MAX_MESSAGE];
	ssize_t size = read(keeper->socket, message, sizeof(message));

	*text = size > 0 ? g_strndup(message + 1, (size_t)size - 1) : NULL;
	return size > 0 ? *message : 0;
}

bool keeper_begin(struct keeper *keeper, GError **error)
{
	g_autofree char *text = NULL;
	int kind;

	send(keeper->socket, "", 1, MSG_NOSIGNAL);
	kind = receive_message(keeper, &text);
	keeper->has_found_any = kind == MESSAGE_ARMED;
	return kind == MESSAGE_READY || kind == MESSAGE_ARMED ||
	       fail(error, "%s", text ? text : "the recorder has died");
}

static bool reap(struct keeper *keeper, int options)
{
	char *text;
	int kind;

	if (keeper->has_ended || waitpid(keeper->pid, &keeper->status, options) != keeper->pid)
		return keeper->has_ended;
	keeper->has_ended = true;
	for (pid_t process = 1; keeper->status && process < MAX_PROCESS_ID; process++)
		if (keeper->traced_pids[process])
			keeper->recorder->rescue(process);
	while ((kind = receive_message(keeper, &text)))
		g_ptr_array_add(kind == MESSAGE_NOTE ? keeper->notes : keeper->warnings, text);
	return true;
}

bool keeper_poll(struct keeper *keeper)
{
	return reap(keeper, WNOHANG);
}

void keeper_stop(struct keeper *keeper)
{
	if (keeper->has_ended)
		return;
	kill(keeper->pid, SIGTERM);
	shutdown(keeper->socket, SHUT_WR); /* in case it has not begun */
	reap(keeper, 0);
}

void keeper_clear(struct keeper *keeper)
{
	descriptor_close(keeper->socket);
	if (keeper->traced_pids)
		munmap(keeper->traced_pids, MAX_PROCESS_ID);
	g_clear_pointer(&keeper->notes, g_ptr_array_unref);
	g_clear_pointer(&keeper->warnings, g_ptr_array_unref);
}
