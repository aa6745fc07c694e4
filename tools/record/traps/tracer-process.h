/* SPDX-License-Identifier: MIT */
/* The process that sets the traps, and takes them out again whatever becomes of hotorder. */
#pragma once

#include "record/traps/trapper.h"

struct keeper {
	pid_t pid;
	int socket;
	int status; /* from wait */
	bool has_ended;
	bool began_armed; /* the process had functions to trap from the start */
	uint8_t *roster; /* shared with it; see struct family */
	GPtrArray *notes; /* what it had to say to the user */
};

#define KEEPER_NOT_STARTED                      \
	{                                       \
		.socket = -1, .has_ended = true \
	}

/* It waits for keeper_begin(). Its runs go to the data directory, as snapshots. */
bool keeper_start(struct keeper *keeper, const struct trap_request *request, const char *directory,
		  GError **error);

/* Returns once it traces the process. */
bool keeper_begin(struct keeper *keeper, GError **error);

/* Looks whether it has ended. If it was killed, this takes its traps out. */
bool keeper_poll(struct keeper *keeper);

/* Has it leave the processes and save its runs, and waits for that. */
void keeper_stop(struct keeper *keeper);
void keeper_clear(struct keeper *keeper);
