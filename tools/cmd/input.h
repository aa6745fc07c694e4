/* SPDX-License-Identifier: MIT */
/* The INPUTs of the commands that read profiles. */
#pragma once

#include "fit/fitting.h"
#include "log/costs.h"
#include "store/input.h"

struct input_options {
	char **paths;
	char **symbols;
	GOptionEntry entries[3];
};

typedef struct input_options InputOptions;

/* Returns the table of -i and --symbols. */
const GOptionEntry *input_option_entries(struct input_options *options);
void input_options_clear(struct input_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputOptions, input_options_clear)

/* Fails if writing `output` would destroy an input's profile, or `binary`. Either may be NULL. */
bool input_check_output(const struct input_options *options, const char *binary, const char *output,
			GError **error);

/* All the inputs, merged. */
struct profile *input_read(const struct input_options *options, GError **error);

/* The same, but warns of what is lost, and fails if there is no function. */
struct profile *input_read_functions(const struct input_options *options, GError **error);

#define FIT_OPTION_ENTRIES(options)                                                          \
	OPTION_LIST("module", 0, &(options).modules, "GLOB",                                 \
		    "Take these modules (default: the binary's, or the executable)"),        \
		OPTION_FLAG("only-modules", 0, &(options).only_modules,                      \
			    "Ignore what other modules recorded of the binary's functions"), \
		OPTION_TEXT("link-map", 0, &(options).link_map, "FILE",                      \
			    "The binary's map, from -Wl,-Map,FILE")

/* Reads the inputs, and fits them to the binary of the options. */
bool input_fit(struct fitting *fitting, const struct input_options *input,
	       const struct fit_options *options, GError **error);

/* The call logs of inputs that have been read. */
void input_open_logs(const struct input_options *options, struct log_set *set);

/* Reads the logs through, warns of damage, and gives the profile the edges that only they know. */
struct log_costs *input_add_costs(const struct log_set *set, struct profile *profile,
				  bool with_edges);

/* Warns if the profile has more calls than the logs. */
void warn_of_unlogged(const struct log_set *set, const struct profile *profile);
