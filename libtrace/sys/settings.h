/* SPDX-License-Identifier: MIT */
/* What we take from the process as it starts, before the program can change it. */
#pragma once

#include <limits.h>

#include "record-format.h"
#include "sys/base.h"

struct settings {
	bool secure; /* setuid or the like: nothing below is set */
	bool finish;
	bool paused;
	bool trusts_filter;
	enum { LOG_OFF, LOG_UNTIMED, LOG_TIMED } log;
	uint64_t log_limit;
	const char *complaint; /* about a variable, for a process that turns out to be recorded */
	uint32_t interval_ms;
	char strategy[sizeof(((struct record_header *)0)->strategy)];
	/* Absolute, or empty where the path could not be had. A sandbox may have to keep one
	 * relative. */
	char *directory;
	char *log_file;
	char *library;
	char *plugin;
};

extern struct settings settings HIDDEN;

/* The caller of these is inside own_stack_run(). Only the first capture has an effect. */
void settings_capture(void);

/* After a doubted filter has been found harmless. */
void settings_make_absolute(void);
