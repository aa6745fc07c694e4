/* SPDX-License-Identifier: MIT */
/* Runs the user's command as if we were not in between. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "base/error.h"

struct child {
	pid_t pid;
	int status; /* from wait, once it has ended */
	sigset_t awaited;
	pid_t witness;
	int witness_socket;
	int exec_socket; /* lets a held child go on, and brings back why its exec failed */
	int stop_signal; /* the last that we got of those that ask a program to end, or 0 */
	gint64 end_us; /* when child_wait() saw it end */
	gint64 start_real_us;
	/* If a signal has ended it: */
	bool main_thread_crashed;
	char last_name[16];
};

/* Notes the signal mask and dispositions that we were started with, before changing any. */
void child_capture_signals(void);

struct child_streams {
	int output, errors;
};

/*
 * The signals that we pass on stay blocked from here on, so that they cannot cut our work short.
 * Without `streams`, the command writes to ours.
 */
bool child_start(struct child *child, char *const arguments[], char *const environment[],
		 const struct child_streams *streams, GError **error);

/* Runs the command in our place, and returns only if that fails. */
void child_replace_us(char *const arguments[], GError **error);

/*
 * child_start() in steps, for a tracer, which must attach before the exec and
 * do its own waiting. With `quiet`, standard output is discarded, and standard
 * input is empty unless it is a file.
 */
void child_block_signals(void);
bool child_start_held(struct child *child, char *const arguments[], char *const environment[],
		      bool quiet, GError **error);
void child_release(struct child *child);
void child_abandon(struct child *child);

/* Lets another process trace a held child, which Yama would forbid. That one must not be us. */
bool child_admit_tracer(struct child *child, pid_t tracer);

/* Releases a held child that we do not trace ourselves, and waits for its exec. */
bool child_run_held(struct child *child, const char *name, GError **error);

/* Waits for any signal, SIGCHLD included, and passes it on. Returns false at the timeout. */
bool child_await_signal(struct child *child, gint64 timeout_us);

/* For a child that was held, once it has ended. Fails if its exec did. */
bool child_close(struct child *child, const char *name, GError **error);

/* Looks whether the child has ended. */
bool child_poll(struct child *child);

/* Passes signals on for at most this long. Returns whether the child has ended. */
bool child_wait(struct child *child, gint64 timeout_us);

/* As a shell would report it. */
int child_exit_status(const struct child *child);
