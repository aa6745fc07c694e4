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

typedef struct assignment Assignment;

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
void assignment_clear(struct assignment *assignment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Assignment, assignment_clear)

bool outcome_write(const char *scratch, const struct outcome *outcome, GError **error);

/* Waits for a stand-in that is still at work. Returns false if none has left an outcome. */
bool outcome_read(const char *scratch, struct outcome *outcome);

bool scratch_write(const char *path, const GString *content, GError **error);
void scratch_remove(const char *scratch);
