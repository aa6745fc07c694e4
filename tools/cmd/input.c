/* SPDX-License-Identifier: MIT */
#include "cmd/input.h"

#include <string.h>

#include "cmd/command.h"

const GOptionEntry *input_option_entries(struct input_options *options)
{
	const GOptionEntry entries[] = {
		OPTION_LIST("input", 'i', &options->paths, "INPUT",
			    "Read this data directory or profile (default: hotorder.data)"),
		OPTION_LIST("symbols", 0, &options->symbols, "FILE|DIR",
			    "Look here for binaries that were moved, stripped or rebuilt"),
		G_OPTION_ENTRY_NULL,
	};
	static GOptionEntry table[G_N_ELEMENTS(entries)];

	return memcpy(table, entries, sizeof(entries));
}
