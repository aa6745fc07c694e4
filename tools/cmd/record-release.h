/* SPDX-License-Identifier: MIT */
/* `record --no-rebuild`, `--blocks` and `-p`: the modes that need no instrumented build. */
#pragma once

#include "cmd/command.h"
#include "record/unmodified.h"

struct release_options {
	gboolean no_rebuild, blocks, calls, traps, watch_calls;
	char *pid, *duration;
	char **modules, **skipped, **symbols;
};

typedef struct release_options ReleaseOptions;

void release_options_clear(struct release_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReleaseOptions, release_options_clear)

#define RELEASE_OPTION_ENTRIES(options)                                                         \
	OPTION_FLAG("no-rebuild", 0, &(options).no_rebuild,                                     \
		    "Record binaries as they are, with a jump at each function"),               \
		OPTION_TEXT("pid", 'p', &(options).pid, "PID",                                  \
			    "The same for a running process, until Ctrl-C"),                    \
		OPTION_FLAG("calls", 0, &(options).calls,                                       \
			    "Also count their calls, and who made them"),                       \
		OPTION_TEXT("duration", 0, &(options).duration, "SECONDS",                      \
			    "Stop recording after this long"),                                  \
		OPTION_LIST(                                                                    \
			"module", 0, &(options).modules, "GLOB",                                \
			"Record these executables and libraries (default: the program's own)"), \
		OPTION_LIST("skip", 0, &(options).skipped, "GLOB",                              \
			    "Leave the code of these functions alone"),                         \
		OPTION_LIST("symbols", 0, &(options).symbols, "FILE|DIR",                       \
			    "Look here for the debug files of stripped binaries"),              \
		OPTION_FLAG("traps", 0, &(options).traps,                                       \
			    "Use traps and a tracer, which reach every child"),                 \
		OPTION_FLAG("blocks", 0, &(options).blocks,                                     \
			    "Trap each basic block; needs -fbasic-block-address-map"),          \
		OPTION_FLAG("watch-syscalls", 0, &(options).watch_calls,                        \
			    "Use traps, and miss no change to SIGTRAP")

/* The option that chose such a mode, or NULL. */
const char *release_options_mode(const struct release_options *options);

/* An option that was given and means something only in one, or NULL. */
const char *release_options_extra(const struct release_options *options);

/* Fills in all but the interval and the sources of symbols. */
bool release_options_apply(const struct release_options *options,
			   struct unmodified_settings *settings, GError **error);

/* Returns the exit status. */
int record_release(const struct recording *recording, const struct release_options *options,
		   GError **error);
