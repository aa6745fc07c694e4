/* SPDX-License-Identifier: MIT */
/* A raw record, checked and copied out of its file, which may still be changing. */
#pragma once

#include "base/error.h"
#include "elf/search.h"
#include "record-format.h"

struct raw_module {
	struct build build;
	char *name;
	bool executable;
	bool instrumented; /* a hook was called from it */
};

struct raw_edge {
	uint64_t site, caller; /* places */
	uint64_t calls;
	uint32_t function; /* an index into functions */
	bool exists;
};

struct raw_function {
	uint64_t place;
	uint32_t hits;
	bool by_site; /* it is whichever holds the byte before the place */
	const char *module, *name; /* only if it was registered by name */
};

struct raw_mark {
	const char *name;
	uint64_t times;
	uint32_t edges_before, interval;
};

struct raw_uncounted {
	const char *path;
	enum uncounted_cause cause;
};

/* The edges of one block that fired in one interval. */
struct raw_sample {
	uint32_t ordinal, interval, stride, first_edge;
	uint32_t bits[EDGES_PER_SAMPLE / 32];
};

struct raw_record {
	struct record_header header;
	GPtrArray *modules; /* by number, with gaps */
	GArray *functions;
	GArray *edges; /* by first call; a gap has no calls */
	GArray *samples; /* by ordinal */
	GArray *marks;
	GArray *uncounted;
	GStringChunk *strings;
	uint64_t progress; /* grows whenever anything is recorded */
};

/* The bytes are aligned to 8. path is for messages. */
struct raw_record *raw_record_parse(const void *bytes, size_t size, const char *path,
				    GError **error);
struct raw_record *raw_record_read(int fd, const char *path, GError **error);
void raw_record_free(struct raw_record *record);
typedef struct raw_record RawRecord;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RawRecord, raw_record_free)

/* NULL for a place in no module. */
struct raw_module *raw_record_module(const struct raw_record *record, uint64_t place);
