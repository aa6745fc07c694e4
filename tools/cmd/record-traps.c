/* SPDX-License-Identifier: MIT */
#include "cmd/record-traps.h"

#include <string.h>
#include <unistd.h>

#include "cmd/input.h"
#include "process/child.h"
#include "record-format.h"
#include "record/summary.h"
#include "record/traps/tracer-process.h"
#include "store/prepare.h"

#define MAX_DURATION_S 1e9
#define IDLE_US (60 * G_USEC_PER_SEC)

struct session {
	const struct trap_recording *recording;
	struct trap_request request;
	struct preparation preparation;
	struct tracer_process tracer;
};

void trap_options_clear(struct trap_options *options)
{
	g_free(options->pid);
	g_free(options->duration);
	g_strfreev(options->modules);
	g_strfreev(options->symbols);
}

const char *trap_options_mode(const struct trap_options *options)
{
	if (options->pid)
		return "-p";
	if (options->blocks)
		return "--blocks";
	return options->no_rebuild ? "--no-rebuild" : NULL;
}

const char *trap_options_extra(const struct trap_options *options)
{
	if (options->duration)
		return "--duration";
	if (options->modules)
		return "--module";
	if (options->symbols)
		return "--symbols";
	return options->watch_calls ? "--watch-syscalls" : NULL;
}

static bool parse_duration(const char *text, gint64 *duration_us, GError **error)
{
	char *end = NULL;
	double seconds = text ? g_ascii_strtod(text, &end) : 0;

	if (text && (*end || !(seconds > 0 && seconds <= MAX_DURATION_S)))
		return fail_usage(error, "--duration is \"%s\", not a number of seconds above 0",
				  text);
	*duration_us = text ? MAX((gint64)(seconds * G_USEC_PER_SEC), 1) : 0;
	return true;
}

/* The ID of any of its threads will do. */
static bool find_process(const char *text, pid_t *process, GError **error)
{
	struct thread_status status;
	uint64_t id;

	if (!parse_number(text, "-p", 1, G_MAXINT, &id, error))
		return false;
	if (!thread_status_read((pid_t)id, &status))
		return fail(error, "there is no process %s", text);
	*process = status.process;
	return *process != getpid() || fail(error, "process %s is this hotorder", text);
}

static bool make_request(const struct trap_recording *recording, struct trap_request *request,
			 GError **error)
{
	const struct trap_options *options = recording->options;

	*request = (struct trap_request){ .selection = { options->modules, options->blocks, NULL },
					  .is_running = options->pid,
					  .watches_all_calls = options->watch_calls,
					  .interval_ms = recording->interval_ms };
	if (!arch_can_trace)
		return fail(error, "%s works only on x86-64", trap_options_mode(options));
	if (options->pid && *recording->command)
		return fail_usage(error, "give -p or a command, not both");
	return parse_duration(options->duration, &request->duration_us, error) &&
	       (!options->pid || find_process(options->pid, &request->process, error));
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
	const char *duration = session->recording->options->duration;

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

int record_with_traps(const struct trap_recording *recording, GError **error)
{
	g_autoptr(SymbolSources) sources = symbol_sources_new(recording->options->symbols, error);
	struct session session = { .recording = recording, .tracer = TRACER_PROCESS_NOT_STARTED };
	int status = -1;

	if (!sources || !make_request(recording, &session.request, error))
		return -1;
	session.request.selection.sources = sources;
	if (prepare_directory(&session.preparation, recording->directory, recording->append, error))
		status = record(&session, error);
	prepare_clear(&session.preparation);
	return status;
}
