/* SPDX-License-Identifier: MIT */
/* The functions that a log's edges stand for. They are kept beside it, as its record is not. */
#pragma once

#include "base/file.h"
#include "profile/profile.h"

/* Functions are numbered by first call, from 1. Number 0 stands for all that have no name. */
struct log_edge {
	uint32_t function, caller;
	uint32_t is_jumped; /* some of its calls may have ended with no exit */
};

struct log_function {
	const char *module;
	struct function_name name; /* with only what tells functions apart */
	char *display; /* see log_function_display() */
};

struct log_names {
	const char *program; /* empty if only libraries were seen */
	const struct log_edge *edges;
	uint32_t edge_count;
	GArray *functions;
	GString *content;
};

struct log_identity {
	uint64_t start_ms, id;
	const char *program; /* NULL if only libraries were seen */
};

/* The profile and the edges are those of this one run. */
bool log_names_write(const struct folder *top, const struct log_identity *run,
		     const struct profile *profile, const GArray *edges, GError **error);

/* After a failure they can still be used, and name nothing. */
bool log_names_read(struct log_names *names, const struct folder *logs, const char *file,
		    GError **error);
void log_names_clear(struct log_names *names);

static inline struct log_function *log_function_at(const struct log_names *names, uint32_t number)
{
	return &g_array_index(names->functions, struct log_function, number);
}

/* Demangled. */
const char *log_function_display(const struct log_names *names, uint32_t number);

/* Expands one zstd frame of at most `limit` bytes. */
bool log_expand(const void *bytes, size_t size, size_t limit, GString *out);
