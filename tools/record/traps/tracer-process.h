/* SPDX-License-Identifier: MIT */
/* The process that sets the traps, and takes them out again whatever becomes of hotorder. */
#pragma once

#include "record/traps/trapper.h"

struct tracer_process {
	pid_t pid;
	int socket;
	int status; /* from wait */
	bool has_ended;
	bool began_armed; /* the process had functions to trap from the start */
	uint8_t *traced_pids; /* shared with it; see struct process_tree */
	GPtrArray *notes; /* what it had to say to the user */
};

#define TRACER_PROCESS_NOT_STARTED              \
	{                                       \
		.socket = -1, .has_ended = true \
	}

/* It waits for tracer_process_begin(). Its runs go to the data directory, as snapshots. */
bool tracer_process_start(struct tracer_process *tracer, const struct trap_request *request,
			  const char *directory, GError **error);

/* Returns once it traces the process. */
bool tracer_process_begin(struct tracer_process *tracer, GError **error);

/* Looks whether it has ended. If it was killed, this takes its traps out. */
bool tracer_process_poll(struct tracer_process *tracer);

/* Has it leave the processes and save its runs, and waits for that. */
void tracer_process_stop(struct tracer_process *tracer);
void tracer_process_clear(struct tracer_process *tracer);
