/* SPDX-License-Identifier: MIT */
/*
 * The raw record: what the runtime writes and the tool reads.
 *
 * A record is a header and then a row of cells. Every process of a run has it
 * mapped and may die at any instruction, so it is valid at all times: a cell's
 * length is written first, its content next and its kind last. A reader skips
 * the kinds that it does not know. Fields have fixed widths and natural
 * alignment, so 32-bit and 64-bit processes write the same layout.
 */
#pragma once

#include <stdint.h>

/* i386 would align these to 4, where an access is not atomic. */
typedef uint64_t shared64 __attribute__((aligned(8)));

#define RECORD_MAGIC "hotorder record"
#define RECORD_VERSION 1

/* A run's file is RECORD_DIRECTORY/ID.SUFFIX, with ID as 16 hexadecimal digits. */
#define RECORD_DIRECTORY "raw"
#define RECORD_SUFFIX ".record"
#define RECORD_SUFFIX_NEW ".new" /* not locked or filled in yet */
#define RECORD_SUFFIX_LOST ".lost" /* empty: the run could not be recorded, or not to its end */
/* A process that may not make directories writes DATA-DIRECTORY.ID.SUFFIX, for the tool to move. */

#define RECORD_DEFAULT_DIRECTORY "hotorder.data"
#define RECORD_DEFAULT_INTERVAL_MS 1000
#define RECORD_MAX_INTERVAL_MS 86400000

/* A module that imports one of these is instrumented. */
#define RECORD_ENTRY_HOOKS                                                                 \
	{                                                                                  \
		"__cyg_profile_func_enter", "__fentry__", "_penter", "FunctionEnterNaked", \
			"FunctionEnterNakedWin64"                                          \
	}

#define RECORD_UNIT 64 /* cells start on, and are measured in, cache lines */
#define RECORD_MAX_BYTES (256u << 20)

/* A place is an address that outlives the process. Module 0 is "in no module". */
#define PLACE_OFFSET_BITS 48
#define PLACE(module, offset) ((uint64_t)(module) << PLACE_OFFSET_BITS | (offset))
#define PLACE_MODULE(place) ((uint32_t)((place) >> PLACE_OFFSET_BITS))
#define PLACE_OFFSET(place) ((place) & ((UINT64_C(1) << PLACE_OFFSET_BITS) - 1))
#define RECORD_MAX_MODULES 0xffff

/* A tally counts distinct intervals. It is one word, so that one swap advances it. */
#define TALLY(count, latest) ((uint64_t)(count) << 32 | (latest))
#define TALLY_COUNT(tally) ((uint32_t)((tally) >> 32))
#define TALLY_LATEST(tally) ((uint32_t)(tally))

enum record_loss {
	LOSS_NONE,
	LOSS_DISK_FULL,
	LOSS_RECORD_FULL,
	LOSS_FILE_SIZE_LIMIT,
	LOSS_ADDRESS_SPACE_LIMIT,
	LOSS_SANDBOX,
	LOSS_NO_MODULE,
	LOSS_TOO_EARLY,
	LOSS_CAUSES,
};

static inline const char *record_loss_text(uint32_t loss)
{
	switch (loss) {
	case LOSS_DISK_FULL:
		return "the disk is full";
	case LOSS_RECORD_FULL:
		return "the raw record reached its greatest size";
	case LOSS_FILE_SIZE_LIMIT:
		return "the file size limit (ulimit -f) is too low";
	case LOSS_ADDRESS_SPACE_LIMIT:
		return "the address space limit (ulimit -v) is too low";
	case LOSS_SANDBOX:
		return "the raw record cannot grow under the program's seccomp filter";
	case LOSS_NO_MODULE:
		return "instrumented code ran outside any loaded file";
	case LOSS_TOO_EARLY:
		return "too many functions ran while the program was being relocated";
	default:
		return "the cause is unknown";
	}
}

#define JUMPED_BITS 1024 /* edges share them */

struct record_header {
	char magic[16];
	uint32_t version;
	uint32_t interval_ms;
	uint64_t id;
	uint64_t start_ms; /* since the epoch */
	shared64 intervals; /* a tally of the intervals with any call in them */
	shared64 lost_calls;
	uint32_t loss; /* the first cause */
	uint32_t used; /* in units, from the start of the file */
	char strategy[32]; /* empty unless the user chose one */
	uint32_t logged; /* the run has a raw stream too */
	uint32_t jumped[JUMPED_BITS / 32]; /* by edge number: a logged call ended with no exit */
	uint8_t awaited; /* `hotorder record` will finish the directory, and clears this first */
	uint8_t unlocked; /* a seccomp filter kept the run from locking the file */
	uint16_t padding;
	uint64_t work; /* see record_work(); 0 if unknown */
	uint32_t pid; /* of the first process; 0 if unknown */
	uint32_t pid_namespace; /* its inode; likewise */
	uint8_t reserved[8];
};

enum cell_kind {
	CELL_PRIVATE, /* the runtime's own, or never completed */
	CELL_MODULE,
	CELL_FUNCTION,
	CELL_EDGE,
	CELL_COUNTERS,
	CELL_SAMPLE,
	CELL_MARK,
	CELL_UNCOUNTED,
};

struct cell {
	uint32_t units;
	uint32_t kind;
	uint32_t branches[4]; /* the runtime's index */
	uint64_t key[3];
};

#define MODULE_EXECUTABLE 1
#define MODULE_CODE_HASH 2 /* it has no build ID: id is record_hash() of its code */

struct module_cell {
	struct cell cell;
	uint32_t number;
	uint32_t flags;
	uint64_t modified_ns; /* of the file; only with MODULE_CODE_HASH */
	uint32_t id_size;
	uint8_t id[60];
	char soname[256];
	char path[4096];
};

/*
 * A function is the module that called the hook, and the place that the compiler
 * named. With FUNCTION_BY_SITE, it is whichever holds the byte before that place.
 * One that was registered by name is in module 0, and keyed by hashes.
 * Races can give one function several cells, and so can copies in several objects.
 */
enum { FUNCTION_MODULE, FUNCTION_PLACE, FUNCTION_CHECK };
#define FUNCTION_BY_SITE 1

struct function_cell {
	struct cell cell;
	shared64 hits; /* a tally */
	uint32_t last_edge; /* where it starts, in units; 0 for none */
	uint32_t reserved;
	char names[]; /* if it is in module 0: its module's name and its own, each ending in NUL */
};

/*
 * The site is the hook's return address, the caller is the return address of
 * the code that holds the site, and the function is where its cell starts, in
 * units. An edge's calls are its own plus those of its counters.
 */
enum { EDGE_SITE, EDGE_CALLER, EDGE_FUNCTION };

struct edge_cell {
	struct cell cell;
	shared64 calls;
	uint32_t number; /* in order of first call */
	uint32_t previous; /* the function's edge before this one, as for last_edge */
};

/* Only one thread at a time writes to a counter. All but calls is that thread's business. */
struct counter {
	uint64_t key;
	uint64_t caller;
	shared64 deadline;
	shared64 calls;
};

/* One thread's counters for the edges numbered from block * COUNTERS_PER_CELL. */
enum { COUNTERS_BLOCK, COUNTERS_SET };
#define COUNTERS_PER_CELL 16

struct counters_cell {
	struct cell cell;
	uint64_t reserved[2];
	struct counter counters[COUNTERS_PER_CELL];
};

/*
 * Which of the edges numbered from block * EDGES_PER_SAMPLE fired in one
 * interval. The ordinal counts intervals with calls, from 0. A long run keeps
 * one sample for each stretch of `stride` ordinals.
 */
enum { SAMPLE_BLOCK, SAMPLE_ORDINAL };
#define EDGES_PER_SAMPLE 1024

struct sample_cell {
	struct cell cell;
	uint32_t interval;
	uint32_t stride; /* a power of two */
	uint64_t reserved;
	uint32_t bits[EDGES_PER_SAMPLE / 32];
};

/* A point that the program named. All but `times` is as of the first time. */
struct mark_cell {
	struct cell cell;
	shared64 times;
	uint32_t edges_before;
	uint32_t interval;
	char name[128];
};

enum uncounted_cause {
	UNCOUNTED_NAMESPACE,
	UNCOUNTED_PERHAPS, /* it was given to dlmopen, and has not been looked at */
	UNCOUNTED_DEEP_BINDING,
	UNCOUNTED_CAUSES,
};

/* A library whose calls cannot reach the hooks. */
struct uncounted_cell {
	struct cell cell;
	uint32_t cause;
	uint32_t withdrawn;
	char path[4096];
};

_Static_assert(sizeof(struct record_header) == 256, "the header is four units");
_Static_assert(sizeof(struct function_cell) == RECORD_UNIT, "a function is one unit");
_Static_assert(sizeof(struct edge_cell) == RECORD_UNIT, "an edge is one unit");
_Static_assert(sizeof(struct module_cell) == 4480, "no padding that depends on the ABI");

/* A module's SONAME, or else its file's name without libtool's "lt-". */
static inline const char *record_module_name(const char *soname, const char *path)
{
	const char *name = path;

	if (*soname)
		return soname;
	for (; *path; path++)
		if (*path == '/')
			name = path + 1;
	return name[0] == 'l' && name[1] == 't' && name[2] == '-' && name[3] ? name + 3 : name;
}

static inline uint64_t record_mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 29;
}

static inline uint64_t record_hash(uint64_t hash, const void *bytes, uint64_t size)
{
	const uint8_t *next = bytes;

	for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), next += sizeof(uint64_t)) {
		uint64_t word;

		__builtin_memcpy(&word, next, sizeof(word));
		hash = record_mix(hash, word);
	}
	while (size--)
		hash = record_mix(hash, *next++);
	return hash;
}

#define RECORD_WORK_BYTES 4096

/* Tells repeats of a command from other work. The arguments are as /proc/PID/cmdline has them. */
static inline uint64_t record_work(const char *arguments, uint64_t size)
{
	uint64_t start = 0;

	size = size < RECORD_WORK_BYTES ? size : RECORD_WORK_BYTES;
	while (start < size && arguments[start]) /* the program goes by many paths */
		start++;
	return record_hash(1, arguments + start, size - start);
}

/*
 * The code hash covers each readable, executable segment, less the part of it
 * within this many bytes of the file's start: strip rewrites the headers.
 */
#define CODE_HASH_SKIP 64
