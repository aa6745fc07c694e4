/* SPDX-License-Identifier: MIT */
/* What main() knows of each command, and the option parsing that they share. */
#pragma once

#include "base/error.h"
#include "base/variable.h"

struct command {
	const char *name;
	const char *arguments; /* what follows the options, for --help */
	const char *summary;
	/* Returns the exit status, which is ignored if it sets an error. */
	int (*run)(const struct command *command, char **arguments, GError **error);
	bool takes_command; /* its options end at the first other word */
	bool runs_program; /* then low exit statuses are the program's */
};

extern const struct command command_record, command_report, command_log, command_order,
	command_link, command_verify, command_measure, command_estimate, command_export,
	command_merge, command_diff, command_info, command_finish, command_config;

/*
 * Parses a command's options, given in up to two tables. Returns the other
 * arguments, or NULL on an error. Prints the help and exits if it is asked for.
 * An OPTION_TEXT that is repeated gets its last value, with a warning.
 */
char **command_parse(const struct command *command, char **arguments, const GOptionEntry *options,
		     const GOptionEntry *more_options, GError **error);

/* The same for a command that takes nothing but options. */
bool command_parse_options(const struct command *command, char **arguments,
			   const GOptionEntry *options, const GOptionEntry *more_options,
			   GError **error);

/* what names the option or variable. */
bool parse_number(const char *text, const char *what, uint64_t least, uint64_t most,
		  uint64_t *number, GError **error);

/* Leaves *percent alone if there is no text. */
bool parse_percent(const char *text, const char *what, double most, double *percent,
		   GError **error);

void print_version(void);

/* Arguments are bytes: a path need not be in the locale's encoding. */
#define OPTION_TEXT(name, letter, target, placeholder, help)                      \
	{                                                                         \
		name, letter, 0, G_OPTION_ARG_FILENAME, target, help, placeholder \
	}
#define OPTION_LIST(name, letter, target, placeholder, help)                            \
	{                                                                               \
		name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, placeholder \
	}
#define OPTION_FLAG(name, letter, target, help)                        \
	{                                                              \
		name, letter, 0, G_OPTION_ARG_NONE, target, help, NULL \
	}

/* "table", which is the default, or "json". */
bool parse_format(const char *text, bool *is_json, GError **error);

#define MAX_BUDGET 1000000 /* of --budget, in percent */
