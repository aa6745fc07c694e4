/* SPDX-License-Identifier: MIT */
/* What the recorders of a release, by jumps and by traps, have in common. */
#pragma once

#include "record/release/run-counts.h"

/* The kernel's limit on process IDs. */
#define MAX_PROCESS_ID (1 << 22)

struct watch_request {
	struct selection selection;
	pid_t process; /* held before its exec, unless the selection says that it is running */
	uint64_t interval_ms;
	gint64 duration_us; /* 0 for no limit */

	bool watches_all_calls; /* with traps */
	const char *board; /* with jumps in a command: the directory where agents ask */
	bool lacks_agent; /* that command cannot load one, so it is patched from outside */
};

/* A recorder does its job in one thread of the keeper, with all signals blocked. SIGTERM ends it.
 */
struct recorder_job {
	const struct watch_request *request;
	GAsyncQueue *ended; /* gets the run_counts of each run that ends */
	uint8_t *traced_pids; /* by process ID: whether it has traps */
	GPtrArray *notes, *warnings; /* lines for the user; --quiet leaves out the first */

	/* To be called once the process is in hand. */
	void (*tell_ready)(bool has_found_any);
};

struct release_recorder {
	const char *title; /* of the keeper's process */
	const char *patch; /* what it puts on a function, as a noun */
	/* Fails only before it is ready. */
	bool (*record)(struct recorder_job *job, GError **error);
	/* Makes a process of traced_pids safe, once the keeper has been killed. May be NULL. */
	void (*rescue)(pid_t process);
};

#define LEFT_RUNNING_WARNING                                                \
	"the command left a process running, which is no longer recorded; " \
	"for a daemon, use --duration or -p"
