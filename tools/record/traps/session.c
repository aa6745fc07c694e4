/* SPDX-License-Identifier: MIT */
#include "record/traps/session.h"

#include <unistd.h>

#include "process/child.h"
#include "record-format.h"
#include "record/summary.h"
#include "record/traps/tracer-process.h"
#include "store/directory.h"
#include "store/input.h"
#include "store/prepare.h"

#define IDLE_US (60 * G_USEC_PER_SEC)

struct session {
	const struct recording *recording;
	const char *duration;
	struct trap_request request;
	struct preparation preparation;
	struct tracer_process tracer;
};

static bool find_process(pid_t thread, pid_t *process, GError **error)
{
	struct thread_status status;

	if (!thread_status_read(thread, &status))
		return fail(error, "there is no process %d", thread);
	*process = status.process;
	return *process != getpid() || fail(error, "process %d is this hotorder", thread);
}

/* From here on the earlier data is given up. A run with traps has no record to carry a strategy. */
static void confirm(struct session *session)
{
	g_autoptr(GString) strategy = g_string_new(session->recording->strategy);
	g_autoptr(Folder) top = folder_open(NULL, session->preparation.path, NULL);
	g_autoptr(Folder) raw = top ? folder_open(top, RECORD_DIRECTORY, NULL) : NULL;

	prepare_confirm(&session->preparation);
	if (raw && strategy->len)
		file_replace(raw, STRATEGY_FILE, strategy, NULL);
}

static bool start_command(struct session *session, struct child *child, GError **error)
{
	char **command = session->recording->command;

	if (!child_start_held(child, command, environ, false, error))
		return false;
	session->request.process = child->pid;
	if (tracer_process_start(&session->tracer, &session->request, session->preparation.path,
				 error)) {
		child_admit_tracer(child, session->tracer.pid);
		if (tracer_process_begin(&session->tracer, error))
			return child_run_held(child, *command, error);
	}
	tracer_process_stop(&session->tracer);
	child_abandon(child);
	return false;
}

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

/* Or a signal that asks us to end. */
static void await_tracer(struct tracer_process *tracer)
{
	sigset_t awaited;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, SIGINT);
	sigaddset(&awaited, SIGQUIT);
	sigaddset(&awaited, SIGTERM);
	if (!is_ignored(SIGHUP)) /* by nohup */
		sigaddset(&awaited, SIGHUP);
	while (!tracer_process_poll(tracer)) {
		int number = sigwaitinfo(&awaited, NULL);

		if (number > 0 && number != SIGCHLD)
			break;
	}
}

static int run_command(struct session *session, GError **error)
{
	struct child child;

	if (!start_command(session, &child, error))
		return -1;
	confirm(session);
	for (; !child_poll(&child); child_await_signal(&child, IDLE_US))
		tracer_process_poll(&session->tracer);
	summary_tell_signal(*session->recording->command, child.status);
	if (session->request.duration_us && !child.status) /* it may have left a daemon */
		await_tracer(&session->tracer);
	return child_exit_status(&child);
}

static int run_attached(struct session *session, GError **error)
{
	const char *duration = session->duration;

	child_block_signals();
	if (!tracer_process_start(&session->tracer, &session->request, session->preparation.path,
				  error) ||
	    !tracer_process_begin(&session->tracer, error))
		return -1;
	confirm(session);
	say("attached to process %d; recording %s%s%s", session->request.process,
	    duration ? "for " : "until Ctrl-C", duration ? duration : "", duration ? " s" : "");
	if (!session->tracer.began_armed)
		say_more("So far, --module matches nothing that can be recorded.");
	await_tracer(&session->tracer);
	return 0;
}

static void print_notes(const struct tracer_process *tracer)
{
	for (guint i = 0; tracer->notes && i < tracer->notes->len; i++)
		say("%s", (char *)tracer->notes->pdata[i]);
	if (tracer->status)
		say("the tracer was killed, and the runs that had not ended are lost; "
		    "its traps have been taken out");
}

static void finish(const struct session *session)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Profile) profile = input_read_one(session->preparation.path, NULL, &error);

	if (!profile)
		say("results are not written: %s", error->message);
	else if (profile->run_count)
		summary_print(profile, session->recording->directory, session->recording->quiet);
	else if (!session->tracer.status)
		say("nothing was recorded: no function that had a trap ran");
}

static int record(struct session *session, GError **error)
{
	int status = (session->request.is_running ? run_attached : run_command)(session, error);

	tracer_process_stop(&session->tracer);
	prepare_release(&session->preparation);
	print_notes(&session->tracer);
	if (status < 0)
		prepare_undo(&session->preparation);
	else
		finish(session);
	if (!status && session->request.is_running && session->tracer.status)
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "the recording was cut short");
	tracer_process_clear(&session->tracer);
	return status;
}

int trap_session_run(const struct trap_settings *settings, GError **error)
{
	struct session session = { .recording = settings->recording,
				   .duration = settings->duration,
				   .request = settings->request,
				   .tracer = TRACER_PROCESS_NOT_STARTED };
	int status = -1;

	if (session.request.is_running &&
	    !find_process(settings->request.process, &session.request.process, error))
		return -1;
	if (prepare_directory(&session.preparation, session.recording->directory,
			      session.recording->append, error))
		status = record(&session, error);
	prepare_clear(&session.preparation);
	return status;
}
