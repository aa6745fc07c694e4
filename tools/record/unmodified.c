/* SPDX-License-Identifier: MIT */
#include "record/unmodified.h"

#include <unistd.h>

#include "elf/program.h"
#include "process/child.h"
#include "record-format.h"
#include "record/jumps/jumper.h"
#include "record/preload.h"
#include "record/release/keeper.h"
#include "record/summary.h"
#include "record/traps/trapper.h"
#include "store/directory.h"
#include "store/input.h"
#include "store/prepare.h"

#define IDLE_US (60 * G_USEC_PER_SEC)

struct session {
	const struct recording *recording;
	const char *duration;
	struct watch_request request;
	struct preparation preparation;
	struct keeper keeper;
	struct board_place board;
	char **environment;
	struct program program; /* the command's */
	bool is_trial, has_crashed;
};

static bool find_process(pid_t thread, pid_t *process, GError **error)
{
	struct thread_status status;

	if (!thread_status_read(thread, &status))
		return fail(error, "there is no process %d", thread);
	*process = status.process;
	return *process != getpid() || fail(error, "process %d is this hotorder", thread);
}

/* From here on the earlier data is given up. Such a run has no record to carry a strategy. */
static void confirm(struct session *session)
{
	g_autoptr(GString) strategy = g_string_new(session->recording->strategy);
	g_autoptr(Folder) top = folder_open(NULL, session->preparation.path, NULL);
	g_autoptr(Folder) raw = top ? folder_open(top, RECORD_DIRECTORY, NULL) : NULL;

	prepare_confirm(&session->preparation);
	if (raw && strategy->len)
		file_replace(raw, STRATEGY_FILE, strategy, NULL);
}

/* An agent is preloaded into each process. A command that cannot load one is patched from outside.
 */
static bool prepare_jumps(struct session *session, GError **error)
{
	const struct program *program = &session->program;

	if (!preload_set_agent(&session->environment, error) ||
	    !board_place_make(&session->board, error))
		return false;
	session->environment =
		g_environ_setenv(session->environment, BOARD_VARIABLE, session->board.path, true);
	session->request.board = session->board.path;
	session->request.lacks_agent =
		program->is_elf && !program->has_glibc_loader && !program->is_privileged;
	return true;
}

static bool start_command(struct session *session, struct child *child, GError **error)
{
	char **command = session->recording->command;
	g_autofree char *path = g_find_program_in_path(*command);
	const bool uses_jumps = session->keeper.recorder == &jump_recorder;

	if (path)
		session->program = program_inspect(path);
	if ((uses_jumps && !prepare_jumps(session, error)) ||
	    !child_start_held(child, command, session->environment, false, error))
		return false;
	session->request.process = child->pid;
	if (keeper_start(&session->keeper, &session->request, session->preparation.path, error)) {
		if (!uses_jumps || session->request.lacks_agent)
			child_admit_tracer(child, session->keeper.pid);
		if (keeper_begin(&session->keeper, error))
			return child_run_held(child, *command, error);
	}
	keeper_stop(&session->keeper);
	child_abandon(child);
	return false;
}

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

/* Or a signal that asks us to end. */
static void await_keeper(struct keeper *keeper)
{
	sigset_t awaited;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, SIGINT);
	sigaddset(&awaited, SIGQUIT);
	sigaddset(&awaited, SIGTERM);
	if (!is_ignored(SIGHUP)) /* by nohup */
		sigaddset(&awaited, SIGHUP);
	while (!keeper_poll(keeper)) {
		int number = sigwaitinfo(&awaited, NULL);

		if (number > 0 && number != SIGCHLD)
			break;
	}
}

/* A shell passes on its child's signal in the same way. */
static bool is_crash(int status)
{
	const int number = status - 128;

	return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGTRAP ||
	       number == SIGABRT;
}

static int run_command(struct session *session, GError **error)
{
	struct child child;

	if (!start_command(session, &child, error))
		return -1;
	confirm(session);
	for (; !child_poll(&child); child_await_signal(&child, IDLE_US))
		keeper_poll(&session->keeper);
	summary_tell_signal(*session->recording->command, child.status);
	session->has_crashed = is_crash(child_exit_status(&child));
	if (session->request.duration_us && !child.status) /* it may have left a daemon */
		await_keeper(&session->keeper);
	return child_exit_status(&child);
}

static int run_attached(struct session *session, GError **error)
{
	const char *duration = session->duration;

	child_block_signals();
	if (!keeper_start(&session->keeper, &session->request, session->preparation.path, error) ||
	    !keeper_begin(&session->keeper, error))
		return -1;
	confirm(session);
	say("attached to process %d; recording %s%s%s", session->request.process,
	    duration ? "for " : "until Ctrl-C", duration ? duration : "", duration ? " s" : "");
	if (!session->keeper.has_found_any)
		say_more("So far, --module matches nothing that can be recorded.");
	await_keeper(&session->keeper);
	return 0;
}

static void say_lines(const GPtrArray *lines)
{
	for (guint i = 0; lines && i < lines->len; i++)
		say("%s", (char *)lines->pdata[i]);
}

static void print_notes(const struct session *session)
{
	const struct keeper *keeper = &session->keeper;

	if (!session->recording->quiet)
		say_lines(keeper->notes);
	say_lines(keeper->warnings);
	if (keeper->status)
		say("the recorder was killed, and the runs that had not ended are lost%s",
		    keeper->recorder->rescue ? "; its traps have been taken out" : "");
}

static void explain_nothing(const struct session *session)
{
	const bool has_agent = session->request.board;

	if (session->recording->quiet)
		say_lines(session->keeper.notes);
	if (has_agent && session->program.is_privileged)
		say("skipped %s: " PRIVILEGED_REASON, *session->recording->command);
	say("nothing was recorded: no function that had a %s ran", session->keeper.recorder->patch);
	if (has_agent)
		say_more(
			"If the command starts a static program, or clears the environment, add --traps.");
}

static void finish(const struct session *session)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Profile) profile = input_read_one(session->preparation.path, NULL, &error);

	if (!profile)
		say("results are not written: %s", error->message);
	else if (profile->run_count && !session->is_trial)
		summary_print(profile, session->recording->directory, session->recording->quiet);
	else if (!profile->run_count && !session->keeper.status)
		explain_nothing(session);
	if (profile && profile->run_count && session->has_crashed)
		say("if it does not fail alone: a program that copies or checks its own code cannot be "
		    "recorded whole; --skip GLOB leaves the matching functions alone");
}

static int record(struct session *session, GError **error)
{
	int status = (session->request.selection.is_running ? run_attached : run_command)(session,
											  error);

	keeper_stop(&session->keeper);
	prepare_release(&session->preparation);
	board_place_remove(&session->board);
	print_notes(session);
	if (status < 0)
		prepare_undo(&session->preparation);
	else
		finish(session);
	if (!status && session->request.selection.is_running && session->keeper.status)
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "the recording was cut short");
	keeper_clear(&session->keeper);
	return status;
}

int record_unmodified(const struct recording *recording, const struct unmodified_settings *settings,
		      GError **error)
{
	struct session session = {
		.recording = recording,
		.duration = settings->duration,
		.is_trial = settings->is_trial,
		.request = settings->request,
		.keeper = KEEPER_NOT_STARTED(settings->uses_traps ? &trap_recorder : &jump_recorder)
	};
	int status = -1;

	if (session.request.selection.is_running &&
	    !find_process(settings->request.process, &session.request.process, error))
		return -1;
	session.environment = g_get_environ();
	if (prepare_directory(&session.preparation, session.recording->directory,
			      session.recording->append, error))
		status = record(&session, error);
	prepare_clear(&session.preparation);
	g_strfreev(session.environment);
	return status;
}
