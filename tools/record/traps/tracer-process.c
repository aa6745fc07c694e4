/* SPDX-License-Identifier: MIT */
/*
 * A trap with no tracer kills the program. So the tracer is not the process that
 * users see and kill, but a child with a session and a name of its own. Each
 * covers for the other: if hotorder dies, the keeper leaves in good order, and if
 * the keeper dies, hotorder hurries to take the traps out.
 *
 * The keeper has two threads, so that reading DWARF never holds up a tracee.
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
#define KEEPER_SOCKET (STDERR_FILENO + 1)
#define MAX_MESSAGE 4096
#define MAX_NOTES 20
#define SAVE_AFTER_US (5 * G_USEC_PER_SEC)

enum message_kind {
	MESSAGE_READY = 'R',
	MESSAGE_ARMED = 'A',
	MESSAGE_ERROR = 'E',
	MESSAGE_NOTE = 'N'
};

struct duty {
	const struct trap_request *request;
	uint8_t *roster;
	GAsyncQueue *ended; /* tallies, and last the duty itself */
};

static void tell(enum message_kind kind, const char *text)
{
	g_autofree char *message = g_strdup_printf("%c%s", kind, text);

	send(KEEPER_SOCKET, message, MIN(strlen(message), MAX_MESSAGE),
	     MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void *trace(void *data)
{
	struct duty *duty = data;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;
	struct trapper trapper;

	trapper_init(&trapper, duty->request, duty->ended, duty->roster);
	if (trapper_start(&trapper, &error)) {
		tell(catalog_has_found_any(trapper.catalog) ? MESSAGE_ARMED : MESSAGE_READY, "");
		trapper_record(&trapper);
	} else {
		tell(MESSAGE_ERROR, error->message);
	}
	if (trapper.phase == PHASE_RECORDING)
		trapper_describe(&trapper, notes);
	trapper_leave(&trapper);
	for (guint i = 0; i < MIN(notes->len, MAX_NOTES); i++)
		tell(MESSAGE_NOTE, notes->pdata[i]);
	trapper_clear(&trapper);
	g_async_queue_push(duty->ended, duty);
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

static void add_run(struct profile **runs, struct tally *tally)
{
	g_autoptr(Profile) run = tally_profile(tally);

	tally_free(tally);
	if (run && *runs)
		profile_merge(*runs, run);
	else if (run)
		*runs = g_steal_pointer(&run);
}

/* Ever more seldom, so that a long job leaves few files. A failure is tried again later. */
static void save_runs(struct duty *duty, const char *directory)
{
	gint64 start = g_get_monotonic_time(), due = start + SAVE_AFTER_US;
	g_autoptr(Profile) runs = NULL;
	g_autoptr(GError) error = NULL;

	for (void *next; (next = g_async_queue_pop(duty->ended)) != duty;) {
		add_run(&runs, next);
		if (!runs || g_get_monotonic_time() < due)
			continue;
		if (save(runs, directory, NULL))
			g_clear_pointer(&runs, profile_free);
		due = start + 2 * (g_get_monotonic_time() - start);
	}
	if (runs && !save(runs, directory, &error)) {
		g_prefix_error(&error, "the recording is lost: ");
		tell(MESSAGE_NOTE, error->message);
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

static bool stand_apart(int socket, pid_t parent)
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
	    dup2(socket, KEEPER_SOCKET) < 0)
		return false;
	nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	dup2(nothing, STDIN_FILENO);
	dup2(nothing, STDOUT_FILENO);
	close_range(KEEPER_SOCKET + 1, ~0u, 0);
	return true;
}

static _Noreturn void be_keeper(struct duty *duty, const char *directory, int socket, pid_t parent)
{
	g_autoptr(GError) error = NULL;
	GThread *tracer;
	char go;

	if (!stand_apart(socket, parent) || read(KEEPER_SOCKET, &go, sizeof(go)) <= 0)
		_exit(0);
	duty->ended = g_async_queue_new();
	tracer = g_thread_try_new(TITLE, trace, duty, &error);
	if (tracer)
		save_runs(duty, directory);
	else
		tell(MESSAGE_ERROR, error->message);
	_exit(0);
}

bool keeper_start(struct keeper *keeper, const struct trap_request *request, const char *directory,
		  GError **error)
{
	void *roster = mmap(NULL, MAX_PROCESS_ID, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t parent = getpid();
	int ends[2];

	*keeper = (struct keeper){ .socket = -1,
				   .has_ended = true,
				   .roster = roster == MAP_FAILED ? NULL : roster,
				   .notes = g_ptr_array_new_with_free_func(g_free) };
	if (!keeper->roster || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_errno(error, "cannot start the tracer");
	keeper->socket = ends[0];
	keeper->pid = fork();
	if (!keeper->pid) {
		close(ends[0]);
		be_keeper(&(struct duty){ request, roster, NULL }, directory, ends[1], parent);
	}
	if (keeper->pid < 0)
		error_set_errno(error, "cannot start the tracer");
	close(ends[1]);
	keeper->has_ended = keeper->pid < 0;
	return !keeper->has_ended;
}

/* Returns the kind of message, or 0 when there are no more. */
static int hear(const struct keeper *keeper, char **text)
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
	kind = hear(keeper, &text);
	keeper->began_armed = kind == MESSAGE_ARMED;
	return kind == MESSAGE_READY || kind == MESSAGE_ARMED ||
	       fail(error, "%s", text ? text : "the tracer has died");
}

static bool reap(struct keeper *keeper, int options)
{
	if (keeper->has_ended || waitpid(keeper->pid, &keeper->status, options) != keeper->pid)
		return keeper->has_ended;
	keeper->has_ended = true;
	for (pid_t process = 1; keeper->status && process < MAX_PROCESS_ID; process++)
		if (keeper->roster[process])
			space_scrub(process);
	for (char *text; hear(keeper, &text);)
		g_ptr_array_add(keeper->notes, text);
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
	if (keeper->roster)
		munmap(keeper->roster, MAX_PROCESS_ID);
	g_clear_pointer(&keeper->notes, g_ptr_array_unref);
}
