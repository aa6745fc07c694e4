/* SPDX-License-Identifier: MIT */
/* The process that a recorder runs in, so that it ends in good order whatever becomes of hotorder.
 */
#pragma once

#include "record/release/recorder.h"

struct keeper {
	const struct release_recorder *recorder;
	pid_t pid;
	int socket;
	int status; /* from wait */
	bool has_ended;
	bool has_found_any; /* the process had functions to watch from the start */
	uint8_t *traced_pids; /* shared with it; see struct recorder_job */
	GPtrArray *notes, *warnings; /* what it had to say to the user */
};

#define KEEPER_NOT_STARTED(its_recorder)                                    \
	{                                                                   \
		.recorder = (its_recorder), .socket = -1, .has_ended = true \
	}

/* It waits for keeper_begin(). Its runs go to the data directory, as snapshots. */
bool keeper_start(struct keeper *keeper, const struct watch_request *request, const char *directory,
		  GError **error);

/* Returns once the process is in hand. */
bool keeper_begin(struct keeper *keeper, GError **error);

/* Looks whether it has ended. If it was killed, this rescues its processes. */
bool keeper_poll(struct keeper *keeper);

/* Has it leave the processes and save its runs, and waits for that. */
void keeper_stop(struct keeper *keeper);
void keeper_clear(struct keeper *keeper);
