/* SPDX-License-Identifier: MIT */
/* Writing the file of -o, which keeps its old content unless all of the new is written. */
#pragma once

#include <stdio.h>

#include "base/error.h"

struct output_file {
	FILE *stream;
	const char *path; /* as the user gave it; NULL for standard output */
	char *temporary, *target; /* NULL if the stream is a pipe or device */
};

typedef struct output_file OutputFile;

/* NULL and "-" are standard output. Only one may be open at a time. */
bool output_file_open(struct output_file *file, const char *path, GError **error);

/* Reports any error that the stream has had, or else puts the file in its place. */
bool output_file_commit(struct output_file *file, GError **error);

/* All in one step. A file that already has the content keeps its time, so that make rests. */
bool output_file_write(const char *path, const GString *content, GError **error);

/* Drops what was not committed. */
void output_file_clear(struct output_file *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutputFile, output_file_clear)

/* For before a command runs, since that may take long and change things. */
bool output_file_check(const char *path, GError **error);
