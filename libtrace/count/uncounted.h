/* SPDX-License-Identifier: MIT */
/* Notes in the record the libraries whose calls cannot reach the hooks, for the tool to name. */
#pragma once

#include "record-format.h"
#include "sys/image.h"

/* Starts the run if need be, since the library is instrumented. */
void uncounted_note(const struct image *image, enum uncounted_cause cause);

/* For a library that is about to be loaded out of our sight. The note outlives a sudden end. */
void uncounted_suspect(const char *name);

/* All that was loaded has been looked at. */
void uncounted_withdraw_suspicions(void);
