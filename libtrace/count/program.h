/* SPDX-License-Identifier: MIT */
/* What the loaded code shows of the program, where it cannot be asked in time. */
#pragma once

#include "sys/image.h"

struct program {
	size_t instrumented_bytes;
	bool may_lock_memory;
};

/* A fork may have inherited the loader's lock from another thread, and then gets the last survey.
 */
bool program_can_be_surveyed(void);
struct program program_survey(void);

/* Whether it has code that sets a seccomp filter past libc, where we would not see it. */
bool program_may_filter_unseen(void);

/* How much a sandbox should have ready of something, given what would be ample. */
size_t program_spare(const struct program *program, size_t ample);

/* The same for the record, and for the log. */
size_t program_record_headroom(const struct program *program);
size_t program_log_bytes(const struct program *program);

bool program_image_is_instrumented(const struct image *image);
