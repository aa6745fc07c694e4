/* SPDX-License-Identifier: MIT */
/* What `link` and its stand-in for the linker tell each other, through a scratch directory. */
#pragma once

#include "base/error.h"

/* Set for the commands that `link` runs, to the scratch directory. */
#define LINKING_VARIABLE "HOTORDER_LINKING"

struct assignment {
	char *linker; /* the real one */
	char *input, *strategy;
	gboolean quiet;
	gboolean added_function_sections;
};

enum outcome_kind {
	OUTCOME_ORDERED,
	OUTCOME_NOTHING_TO_DO, /* the profile has no order for this output */
	OUTCOME_FAILED,
	OUTCOME_BAD_PROFILE,
};

struct outcome {
	enum outcome_kind kind;
	char *reason; /* unless it is ordered */
};

bool assignment_write(const char *scratch, const struct assignment *assignment, GError **error);
bool assignment_read(const char *scratch, struct assignment *assignment, GError **error);

bool outcome_write(const char *scratch, const struct outcome *outcome, GError **error);

/* Waits for a stand-in that is still at work. Returns false if none has left an outcome. */
bool outcome_read(const char *scratch, struct outcome *outcome);

/* A path for it that is the same in each link, for a compiler that writes its options down. */
#define SCRATCH_NUMBER 237
#define SCRATCH_BY_NUMBER "/proc/self/fd/" G_STRINGIFY(SCRATCH_NUMBER) "/"

/* Makes that path lead there for commands too, until the result is closed. -1 if it is taken. */
int scratch_give_number(const char *scratch);

bool scratch_write(const char *path, const GString *content, GError **error);
