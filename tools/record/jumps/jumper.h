/* SPDX-License-Identifier: MIT */
/* Records a process and its descendants with jumps. No tracer is attached while they run. */
#pragma once

#include "record/jumps/board.h"
#include "record/jumps/jump-run.h"
#include "record/release/module-select.h"
#include "record/release/recorder.h"

#define JUMPER_TITLE "jump-keeper"

struct jumper {
	struct recorder_job *job;
	const struct watch_request *request;
	struct module_select *selector;
	GHashTable *runs; /* by number */
	uint64_t calls_without_caller;
	GHashTable *failures; /* a set of lines */
	GHashTable *maps_readers;

	struct board_server board; /* which has no board if the process was running */

	/* The process that we patch from outside, if there is one. */
	struct jump_run *own_run; /* one of the runs, or NULL */
	GArray *own_files; /* the inodes of that run's files, as uint64_t */
	bool is_injecting; /* its new modules are still looked for */
	gint64 next_stop_us, rest_us; /* it is left in peace for that long, and ever longer */
	bool is_ready;
};

extern const struct release_recorder jump_recorder;

/* Begins a run, with no file yet. */
struct jump_run *jumper_add_run(struct jumper *jumper, uint32_t number, uint64_t work);

/* Notes why something is not recorded, and frees the error. */
void jumper_note_failure(struct jumper *jumper, const char *what, GError *error);

/* In answer.c: for board_serve(). */
void jumper_answer(struct board_request *request, void *jumper);

/* In inject.c: patches a held command as it starts, or the new modules of a running process. */
bool jumper_inject_at_exec(struct jumper *jumper, GError **error);
bool jumper_inject(struct jumper *jumper, GError **error);

/* In restore.c: takes the jumps of the own run out of every process that has them. */
void jumper_restore(struct jumper *jumper);

/* Whether a process, or one of its mappings, has a file of the own run. */
bool jumper_is_in(const struct jumper *jumper, pid_t process);
bool jumper_owns(const struct jumper *jumper, const struct code_mapping *mapping);
