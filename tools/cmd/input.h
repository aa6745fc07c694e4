/* SPDX-License-Identifier: MIT */
/* The options of the commands that read profiles. */
#pragma once

#include "store/input.h"

/* Returns the table of -i and --symbols, which lasts until the next call. */
const GOptionEntry *input_option_entries(struct input_options *options);

#define FIT_OPTION_ENTRIES(options)                                                          \
	OPTION_LIST("module", 0, &(options).modules, "GLOB",                                 \
		    "Take these modules (default: the binary's, or the executable)"),        \
		OPTION_FLAG("only-modules", 0, &(options).only_modules,                      \
			    "Ignore what other modules recorded of the binary's functions"), \
		OPTION_TEXT("link-map", 0, &(options).link_map, "FILE",                      \
			    "The binary's map, from -Wl,-Map,FILE")
