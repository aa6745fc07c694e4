/* SPDX-License-Identifier: MIT */
/*
 * A signal that is sent to us is passed on. But one from the terminal, or sent
 * to the process group, has reached the child already, and a second Ctrl-C often
 * means "quit without cleaning up". Nothing in a signal tells the two apart, so
 * a witness process in the group is asked whether it got the signal too.
 */
#include "process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "process/process-info.h"

#define WITNESS_PATIENCE_NS 10000000

static const int changed_signals[] = { SIGCHLD, SIGXFSZ };

static struct {
	sigset_t mask;
	struct sigaction actions[G_N_ELEMENTS(changed_signals)];
} inherited;

void child_capture_signals(void)
{
	sigprocmask(SIG_SETMASK, NULL, &inherited.mask);
	for (size_t i = 0; i < G_N_ELEMENTS(changed_signals); i++)
		sigaction(changed_signals[i], NULL, &inherited.actions[i]);
}

static void fill_awaited(sigset_t *set)
{
	static const int left_alone[] = {
		SIGTSTP, SIGTTIN, SIGTTOU, SIGSEGV, SIGBUS, SIGILL, SIGFPE
	};

	sigfillset(set);
	for (size_t i = 0; i < G_N_ELEMENTS(left_alone); i++)
		sigdelset(set, left_alone[i]);
}

static _Noreturn void be_witness(int socket)
{
	const struct timespec patience = { .tv_nsec = WITNESS_PATIENCE_NS };
	int number;

	prctl(PR_SET_NAME, "signal-witness"); /* or `pkill hotorder` would look like the terminal */
	if (dup2(socket, STDIN_FILENO) < 0)
		_exit(1);
	close_range(STDIN_FILENO + 1, ~0u, 0);
	while (read(STDIN_FILENO, &number, sizeof(number)) == sizeof(number)) {
		sigset_t asked;
		bool seen;

		sigemptyset(&asked);
		sigaddset(&asked, number);
		seen = sigtimedwait(&asked, NULL, &patience) == number;
		send(STDIN_FILENO, &seen, sizeof(seen), MSG_NOSIGNAL);
	}
	_exit(0);
}

/* Without one, every signal is passed on. */
static void start_witness(struct child *child)
{
	int ends[2];

	child->witness_socket = -1;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return;
	child->witness = fork();
	if (!child->witness) {
		close(ends[0]);
		be_witness(ends[1]);
	}
	close(ends[1]);
	child->witness_socket = ends[0];
}

static void stop_witness(struct child *child)
{
	descriptor_close(child->witness_socket);
	if (child->witness > 0 && !kill(child->witness, SIGKILL))
		waitpid(child->witness, NULL, 0);
	child->witness_socket = child->witness = -1;
}

static bool reached_child_already(const struct child *child, int number)
{
	bool seen = false;

	return send(child->witness_socket, &number, sizeof(number), MSG_NOSIGNAL) > 0 &&
	       read(child->witness_socket, &seen, sizeof(seen)) > 0 && seen &&
	       getpgid(child->pid) == getpgrp();
}

static void silence_streams(void)
{
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);

	dup2(nothing, STDOUT_FILENO);
	if (lseek(STDIN_FILENO, 0, SEEK_CUR) < 0 || isatty(STDIN_FILENO))
		dup2(nothing, STDIN_FILENO);
}

/* Each message names a tracer to admit, until one is 0. */
static void await_release(int socket)
{
	pid_t tracer;

	while (read(socket, &tracer, sizeof(tracer)) == sizeof(tracer)) {
		if (!tracer)
			return;
		prctl(PR_SET_PTRACER, (unsigned long)tracer);
		send(socket, "", 1, MSG_NOSIGNAL);
	}
	_exit(1);
}

/* Returns the cause of its failure. */
static int exec_as_inherited(char *const arguments[], char *const environment[])
{
	for (size_t i = 0; i < G_N_ELEMENTS(changed_signals); i++)
		sigaction(changed_signals[i], &inherited.actions[i], NULL);
	sigprocmask(SIG_SETMASK, &inherited.mask, NULL);
	execvpe(arguments[0], arguments, environment);
	return errno;
}

static void set_exec_error(const char *name, int cause, GError **error)
{
	g_set_error(error, HOTORDER_ERROR,
		    cause == ENOENT ? ERROR_COMMAND_NOT_FOUND : ERROR_COMMAND_NOT_EXECUTABLE,
		    "cannot run %s: %s", name, g_strerror(cause));
}

void child_replace_us(char *const arguments[], GError **error)
{
	set_exec_error(arguments[0], exec_as_inherited(arguments, environ), error);
}

static _Noreturn void exec_command(char *const arguments[], char *const environment[], int socket)
{
	int cause;

	await_release(socket);
	cause = exec_as_inherited(arguments, environment);
	_exit(write(socket, &cause, sizeof(cause)) < 0);
}

void child_block_signals(void)
{
	sigset_t awaited;

	fill_awaited(&awaited);
	sigprocmask(SIG_BLOCK, &awaited, NULL);
	signal(SIGCHLD, SIG_DFL);
}

static bool start_held(struct child *child, char *const arguments[], char *const environment[],
		       bool quiet, const struct child_streams *streams, GError **error)
{
	int ends[2];

	*child = (struct child){ .start_real_us = g_get_real_time() };
	fill_awaited(&child->awaited);
	child_block_signals();
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_errno(error, "cannot start %s", arguments[0]);
	child->pid = fork();
	if (!child->pid) {
		close(ends[0]);
		if (quiet)
			silence_streams();
		if (streams && (dup2(streams->output, STDOUT_FILENO) < 0 ||
				dup2(streams->errors, STDERR_FILENO) < 0))
			_exit(1);
		exec_command(arguments, environment, ends[1]);
	}
	if (child->pid < 0) {
		error_set_errno(error, "cannot start %s", arguments[0]);
		close(ends[0]);
	}
	close(ends[1]);
	child->exec_socket = ends[0];
	if (child->pid > 0)
		start_witness(child);
	return child->pid > 0;
}

bool child_start_held(struct child *child, char *const arguments[], char *const environment[],
		      bool quiet, GError **error)
{
	return start_held(child, arguments, environment, quiet, NULL, error);
}

bool child_admit_tracer(struct child *child, pid_t tracer)
{
	char done;

	return send(child->exec_socket, &tracer, sizeof(tracer), MSG_NOSIGNAL) > 0 &&
	       read(child->exec_socket, &done, sizeof(done)) > 0;
}

void child_release(struct child *child)
{
	send(child->exec_socket, &(pid_t){ 0 }, sizeof(pid_t), MSG_NOSIGNAL);
}

void child_abandon(struct child *child)
{
	close(child->exec_socket);
	waitpid(child->pid, NULL, 0);
	stop_witness(child);
}

/* Waits for the exec. */
static bool check_exec(struct child *child, const char *name, GError **error)
{
	g_auto(descriptor) socket = child->exec_socket;
	int cause;

	child->exec_socket = -1;
	if (socket < 0 || read(socket, &cause, sizeof(cause)) <= 0)
		return true;
	set_exec_error(name, cause, error);
	return false;
}

bool child_run_held(struct child *child, const char *name, GError **error)
{
	child_release(child);
	if (check_exec(child, name, error))
		return true;
	waitpid(child->pid, NULL, 0);
	stop_witness(child);
	return false;
}

bool child_start(struct child *child, char *const arguments[], char *const environment[],
		 const struct child_streams *streams, GError **error)
{
	return start_held(child, arguments, environment, false, streams, error) &&
	       child_run_held(child, arguments[0], error);
}

bool child_close(struct child *child, const char *name, GError **error)
{
	stop_witness(child);
	return check_exec(child, name, error);
}

bool child_await_signal(struct child *child, gint64 timeout_us)
{
	struct timespec timeout = { timeout_us / G_USEC_PER_SEC,
				    timeout_us % G_USEC_PER_SEC * 1000 };
	siginfo_t info;
	int number = sigtimedwait(&child->awaited, &info, &timeout);

	/* Not what the child sent to its parent, nor what our own writes raised. */
	if (number > 0 && number != SIGCHLD && !reached_child_already(child, number) &&
	    info.si_pid != child->pid && info.si_pid != getpid())
		kill(child->pid, number);
	if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT)
		child->stop_signal = number;
	return number > 0 || errno != EAGAIN;
}

/* /proc tells this only until the child is reaped. */
static void examine_killed(struct child *child)
{
	g_autofree char *name = process_name(child->pid);

	g_strlcpy(child->last_name, name ? name : "", sizeof(child->last_name));
	child->main_thread_crashed = process_main_thread_crashed(child->pid);
}

bool child_poll(struct child *child)
{
	siginfo_t end = { 0 };

	if (waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOHANG | WNOWAIT) || !end.si_pid)
		return false;
	child->end_us = g_get_monotonic_time();
	if (end.si_code != CLD_EXITED)
		examine_killed(child);
	waitpid(child->pid, &child->status, 0);
	stop_witness(child);
	return true;
}

bool child_wait(struct child *child, gint64 timeout_us)
{
	gint64 deadline = g_get_monotonic_time() + timeout_us;

	while (!child_poll(child))
		if (!child_await_signal(child, MAX(deadline - g_get_monotonic_time(), 0)))
			return false;
	return true;
}

int child_exit_status(const struct child *child)
{
	return WIFSIGNALED(child->status) ? 128 + WTERMSIG(child->status) :
					    WEXITSTATUS(child->status);
}
