/* SPDX-License-Identifier: MIT */
/* Running the compiler or the linker to its end. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"

struct step {
	int status; /* as a shell would report it */
	GString *output, *errors; /* NULL unless they were held back */
};

typedef struct step Step;

/* With `hold`, what it prints is kept in the step. Fails if it cannot start, or is interrupted. */
bool step_run(struct step *step, char *const *command, char *const *environment, bool hold,
	      GError **error);

/* Prints what was held back. */
void step_replay(const struct step *step);

/* The line of its errors that says most. */
char *step_complaint(const struct step *step);

void step_clear(struct step *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

/* The signal that has interrupted a step, after which no other starts; or 0. */
int step_interruption(void);

/* A file as it was before a step, so that we remove only what a step has written. */
struct witness {
	const char *path;
	struct stat before; /* all 0 if it was absent */
};

struct witness witness_file(const char *path);
bool witness_saw_writing(const struct witness *witness);
void witness_remove_written(const struct witness *witness);
