/* SPDX-License-Identifier: MIT */
/* The signal that ended a process of a run. Only its parent learns that, so it has its own file. */
#pragma once

#include "base/file.h"
#include "log/format.h"

struct log_death {
	uint32_t pid, signal;
	uint32_t tid; /* of the thread that took the signal, or 0 if that is not known */
	/* What the process was called by then, if it may have become another program by an exec. */
	char other_name[THREAD_NAME_BYTES];
};

bool log_death_write(const struct log_death *death, const struct folder *top, const char *stem,
		     GError **error);

/* Leaves *death alone if the run has no such file. */
bool log_death_read(struct log_death *death, const struct folder *logs, const char *stem,
		    GError **error);
