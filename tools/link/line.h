/* SPDX-License-Identifier: MIT */
/* A linker's command line, as the compiler driver gives it, and what we must know of it. */
#pragma once

#include "base/error.h"

enum argument_kind {
	ARGUMENT_INPUT,
	ARGUMENT_OTHER,
	ARGUMENT_OUTPUT,
	ARGUMENT_LIBRARY,
	ARGUMENT_LIBRARY_PATH,
	ARGUMENT_SCRIPT,
	ARGUMENT_MAP,
	ARGUMENT_PRINT_MAP,
	ARGUMENT_DEPENDENCY_FILE,
	ARGUMENT_ORDER,
	ARGUMENT_OVERRULES_ORDER, /* with some linkers */
	ARGUMENT_STRIP,
	ARGUMENT_NO_PROGRAM, /* the output is an object, or there is none */
	ARGUMENT_ACTS_ON_SECTIONS, /* it drops or folds them */
};

/* An input, or an option with its value. */
struct argument {
	enum argument_kind kind;
	const char *words[2]; /* the second may be NULL */
	const char *value;
};

struct linker_line {
	const char *program;
	GArray *arguments;
	bool had_response_file;
	GStringChunk *strings;
};

typedef struct linker_line LinkerLine;

/* The words, with each @FILE replaced by what it holds. */
char **response_files_expand(char *const *words);

void line_parse(struct linker_line *line, const char *program, char *const *words);
void line_clear(struct linker_line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinkerLine, line_clear)

static inline struct argument *line_argument(const struct linker_line *line, size_t index)
{
	return &g_array_index(line->arguments, struct argument, index);
}

/* The last of that kind, which is the one that counts. Or NULL. */
const struct argument *line_last(const struct linker_line *line, enum argument_kind kind);

/* Its value; "" for a flag. Or NULL. */
const char *line_value(const struct linker_line *line, enum argument_kind kind);
const char *line_output(const struct linker_line *line);

/* In the first of its -L directories that has one. Or NULL. */
char *line_find_file(const struct linker_line *line, const char *name);

/* Adds an option, and after it a value unless that is NULL. */
void line_add(struct linker_line *line, const char *option, const char *value);

/* Puts another file in the place of an input, a library or a script. */
void line_replace_file(struct linker_line *line, struct argument *argument, const char *path);

/*
 * The command that writes `output`, less the kinds whose bits are in `without`, and with any
 * `more`. What came in a response file leaves in one, since it may be too long for a command.
 */
char **line_command(const struct linker_line *line, unsigned int without, const char *output,
		    const char *const *more, const char *response_file, GError **error);
