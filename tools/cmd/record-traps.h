/* SPDX-License-Identifier: MIT */
/* `record --no-rebuild`, `--blocks` and `-p`: the modes that need no instrumented build. */
#pragma once

#include "cmd/command.h"
#include "record/recording.h"

struct trap_options {
	gboolean no_rebuild, blocks, watch_calls;
	char *pid, *duration;
	char **modules, **symbols;
};

typedef struct trap_options TrapOptions;

void trap_options_clear(struct trap_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrapOptions, trap_options_clear)

#define TRAP_OPTION_ENTRIES(options)                                                            \
	OPTION_FLAG("no-rebuild", 0, &(options).no_rebuild,                                     \
		    "Record binaries as they are, with a trap on each function"),               \
		OPTION_FLAG("blocks", 0, &(options).blocks,                                     \
			    "The same for each basic block; needs -fbasic-block-address-map"),  \
		OPTION_TEXT("pid", 'p', &(options).pid, "PID",                                  \
			    "The same for a running process, until Ctrl-C"),                    \
		OPTION_TEXT("duration", 0, &(options).duration, "SECONDS",                      \
			    "Take the traps out after this long"),                              \
		OPTION_LIST("module", 0, &(options).modules, "GLOB",                            \
			    "Trap these executables and libraries (default: all executables)"), \
		OPTION_LIST("symbols", 0, &(options).symbols, "FILE|DIR",                       \
			    "Look here for the debug files of stripped binaries"),              \
		OPTION_FLAG("watch-syscalls", 0, &(options).watch_calls,                        \
			    "Stop at every system call, to miss no change to SIGTRAP")

/* The option that chose traps, or NULL. */
const char *trap_options_mode(const struct trap_options *options);

/* An option that was given and means something only with traps, or NULL. */
const char *trap_options_extra(const struct trap_options *options);

/* Returns the exit status. */
int record_with_traps(const struct recording *recording, const struct trap_options *options,
		      GError **error);
