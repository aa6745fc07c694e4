/* SPDX-License-Identifier: MIT */
/* What `record` says at the end. */
#pragma once

#include "profile/profile.h"

/* status is from wait(). */
void summary_tell_signal(const char *command, int status);

/* directory is as the user wrote it. */
void summary_print(const struct profile *profile, const char *directory, bool quiet);

/* Says why the command left no record. program_path is NULL if the command was not found. */
void summary_explain_nothing(const char *command, const char *program_path);
