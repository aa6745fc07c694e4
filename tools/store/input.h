/* SPDX-License-Identifier: MIT */
/* Reading INPUTs, each a data directory or a profile file. */
#pragma once

#include "fit/fitting.h"
#include "output/report/losses.h"
#include "store/directory.h"

const char *input_default(void);

/* A data directory is first brought up to date. */
struct profile *input_read_one(const char *path, struct symbol_sources *sources, GError **error);

/* Warns of what is lost, and fails if there is no function. */
bool input_check_functions(const struct profile *profile, GError **error);

/* What -i and --symbols gave. Either may be NULL. */
struct input_options {
	char **paths;
	char **symbols;
};

typedef struct input_options InputOptions;

void input_options_clear(struct input_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputOptions, input_options_clear)

/* At least one, up to a NULL. */
const char *const *input_paths(const struct input_options *options);

/* Fails if writing `output` would destroy an input's profile, or `binary`. Either may be NULL. */
bool input_check_output(const struct input_options *options, const char *binary, const char *output,
			GError **error);

/* All the inputs, merged. */
struct profile *input_read(const struct input_options *options, GError **error);

/* The same, but warns of what is lost, and fails if there is no function. */
struct profile *input_read_functions(const struct input_options *options, GError **error);

/* Reads the inputs, and fits them to the binary of the options. */
bool input_fit(struct fitting *fitting, const struct input_options *input,
	       const struct fit_options *options, GError **error);
