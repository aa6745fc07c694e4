/* SPDX-License-Identifier: MIT */
/*
 * A trap with no tracer kills the program. So the tracer is not the process that
 * users see and kill, but a child with a session and a name of its own. Each
 * covers for the other: if hotorder dies, the tracer leaves in good order, and if
 * the tracer dies, hotorder hurries to take the traps out.
 *
 * The tracer has two threads, so that reading DWARF never holds up a tracee.
 */
#include "record/traps/tracer-process.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "profile/format.h"
#include "record-format.h"
#include "store/directory.h"

#define TITLE "trap-keeper"
#define PARENT_SOCKET (STDERR_FILENO + 1)
#define MAX_MESSAGE 4096
#define MAX_NOTES 20
#define SAVE_AFTER_US (5 * G_USEC_PER_SEC)

enum message_kind {
	MESSAGE_READY = 'R',
	MESSAGE_ARMED = 'A',
	MESSAGE_ERROR = 'E',
	MESSAGE_NOTE = 'N'
};

struct tracer_job {
	const struct trap_request *request;
	uint8_t *traced_pids;
	GAsyncQueue *ended; /* trap_counts, and last the job itself */
};

static void send_message(enum message_kind kind, const char *text)
{
	g_autofree char *message = g_strdup_printf("%c%s", kind, text);

	send(PARENT_SOCKET, message, MIN(strlen(message), MAX_MESSAGE),
	     MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void *trace(void *data)
{
	struct tracer_job *job = data;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;
	struct trapper trapper;

	trapper_init(&trapper, job->request, job->ended, job->traced_pids);
	if (trapper_start(&trapper, &error)) {
		send_message(module_select_has_found_any(trapper.selector) ? MESSAGE_ARMED :
									     MESSAGE_READY,
			     "");
		trapper_record(&trapper);
	} else {
		send_message(MESSAGE_ERROR, error->message);
	}
	if (trapper.has_looked)
		trapper_describe(&trapper, notes);
	trapper_leave(&trapper);
	for (guint i = 0; i < MIN(notes->len, MAX_NOTES); i++)
		send_message(MESSAGE_NOTE, notes->pdata[i]);
	trapper_clear(&trapper);
	g_async_queue_push(job->ended, job);
	return NULL;
}

/* A snapshot with no raw record is a run that has ended, which the next reader folds in. */
static bool save(struct profile *runs, const char *directory, GError **error)
{
	g_autofree char *name =
		g_strdup_printf("%08x%08x" SNAPSHOT_SUFFIX, g_random_int(), g_random_int());
	g_autoptr(Folder) top = folder_open(NULL, directory, error);
	g_autoptr(Folder) raw = top ? folder_open(top, RECORD_DIRECTORY, error) : NULL;

	profile_normalise(runs);
	return raw && profile_write(runs, raw, name, error);
}

static void add_run(struct profile **runs, struct trap_counts *counts)
{
	g_autoptr(Profile) run = trap_counts_profile(counts);

	trap_counts_free(counts);
	if (run && *runs)
		profile_merge(*runs, run);
	else if (run)
		*runs = g_steal_pointer(&run);
}

/* Ever more seldom, so that a long job leaves few files. A failure is tried again later. */
static void save_runs(struct tracer_job *job, const char *directory)
{
	gint64 start = g_get_monotonic_time(), due = start + SAVE_AFTER_US;
	g_autoptr(Profile) runs = NULL;
	g_autoptr(GError) error = NULL;

	for (void *next; (next = g_async_queue_pop(job->ended)) != job;) {
		add_run(&runs, next);
		if (!runs || g_get_monotonic_time() < due)
			continue;
		if (save(runs, directory, NULL))
			g_clear_pointer(&runs, profile_free);
		due = start + 2 * (g_get_monotonic_time() - start);
	}
	if (runs && !save(runs, directory, &error)) {
		g_prefix_error(&error, "the recording is lost: ");
		send_message(MESSAGE_NOTE, error->message);
	}
}

/* So that neither `pkill hotorder` nor `pkill -f hotorder` takes both of us. */
static void set_title(void)
{
	g_autofree char *arguments = NULL;
	gsize size;

	prctl(PR_SET_NAME, TITLE);
	if (g_file_get_contents("/proc/self/cmdline", &arguments, &size, NULL) &&
	    !strcmp(arguments, program_invocation_name))
		strncpy(program_invocation_name, TITLE, size - 1);
}

static bool leave_session(int socket, pid_t parent)
{
	struct rlimit files;
	int nothing;

	setsid();
	set_title();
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

static _Noreturn void be_tracer(struct tracer_job *job, const char *directory, int socket,
				pid_t parent)
{
	g_autoptr(GError) error = NULL;
	GThread *thread;
	char go;

	if (!leave_session(socket, parent) || read(PARENT_SOCKET, &go, sizeof(go)) <= 0)
		_exit(0);
	job->ended = g_async_queue_new();
	thread = g_thread_try_new(TITLE, trace, job, &error);
	if (thread)
		save_runs(job, directory);
	else
		send_message(MESSAGE_ERROR, error->message);
	_exit(0);
}

bool tracer_process_start(struct tracer_process *tracer, const struct trap_request *request,
			  const char *directory, GError **error)
{
	void *traced_pids = mmap(NULL, MAX_PROCESS_ID, PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t parent = getpid();
	int ends[2];

	*tracer = (struct tracer_process){ .socket = -1,
					   .has_ended = true,
					   .traced_pids =
						   traced_pids == MAP_FAILED ? NULL : traced_pids,
					   .notes = g_ptr_array_new_with_free_func(g_free) };
	if (!tracer->traced_pids || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_errno(error, "cannot start the tracer");
	tracer->socket = ends[0];
	tracer->pid = fork();
	if (!tracer->pid) {
		close(ends[0]);
		be_tracer(&(struct tracer_job){ request, traced_pids, NULL }, directory, ends[1],
			  parent);
	}
	if (tracer->pid < 0)
		error_set_errno(error, "cannot start the tracer");
	close(ends[1]);
	tracer->has_ended = tracer->pid < 0;
	return !tracer->has_ended;
}

/* Returns the kind of message, or 0 when there are no more. */
static int receive_message(const struct tracer_process *tracer, char **text)
{
	char message[MAX_MESSAGE];
	ssize_t size = read(tracer->socket, message, sizeof(message));

	*text = size > 0 ? g_strndup(message + 1, (size_t)size - 1) : NULL;
	return size > 0 ? *message : 0;
}

bool tracer_process_begin(struct tracer_process *tracer, GError **error)
{
	g_autofree char *text = NULL;
	int kind;

	send(tracer->socket, "", 1, MSG_NOSIGNAL);
	kind = receive_message(tracer, &text);
	tracer->began_armed = kind == MESSAGE_ARMED;
	return kind == MESSAGE_READY || kind == MESSAGE_ARMED ||
	       fail(error, "%s", text ? text : "the tracer has died");
}

static bool reap(struct tracer_process *tracer, int options)
{
	if (tracer->has_ended || waitpid(tracer->pid, &tracer->status, options) != tracer->pid)
		return tracer->has_ended;
	tracer->has_ended = true;
	for (pid_t process = 1; tracer->status && process < MAX_PROCESS_ID; process++)
		if (tracer->traced_pids[process])
			space_restore_from_files(process);
	for (char *text; receive_message(tracer, &text);)
		g_ptr_array_add(tracer->notes, text);
	return true;
}

bool tracer_process_poll(struct tracer_process *tracer)
{
	return reap(tracer, WNOHANG);
}

void tracer_process_stop(struct tracer_process *tracer)
{
	if (tracer->has_ended)
		return;
	kill(tracer->pid, SIGTERM);
	shutdown(tracer->socket, SHUT_WR); /* in case it has not begun */
	reap(tracer, 0);
}

void tracer_process_clear(struct tracer_process *tracer)
{
	descriptor_close(tracer->socket);
	if (tracer->traced_pids)
		munmap(tracer->traced_pids, MAX_PROCESS_ID);
	g_clear_pointer(&tracer->notes, g_ptr_array_unref);
}
