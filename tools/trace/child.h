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
};

/* Notes the signal mask and dispositions that we were started with, before changing any. */
void child_capture_signals(void);

/* The signals that we pass on stay blocked from here on, so that they cannot cut our work short. */
bool child_start(struct child *child, char *const arguments[], char *const environment[],
		 GError **error);

/* Passes signals on for at most this long. Returns whether the child has ended. */
bool child_wait(struct child *child, gint64 timeout_us);

/* As a shell would report it. */
int child_exit_status(const struct child *child);
