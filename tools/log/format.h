/* SPDX-License-Identifier: MIT */
/* A run's stored log. hotorder-formats(5) describes it. */
#pragma once

#include <zlib.h>

#include "stream-format.h"

#define LOGS_DIRECTORY "logs"
#define LOG_SUFFIX ".log"
#define LOG_NAMES_SUFFIX ".names"
#define LOG_DEATH_SUFFIX ".death"
#define LOG_MAGIC "hotorder log"
#define LOG_NAMES_MAGIC "hotorder names"
#define LOG_DEATH_MAGIC "hotorder death"
#define LOG_VERSION 2

/* No part of a block is larger than this once it is expanded. */
#define LOG_MAX_PART_BYTES (64u << 20)

/* Events are words as in a stream with no times. A block lists each phrase of them by number. */
#define PHRASE_WORDS 16
#define BLOCK_PHRASES 65536

struct phrase {
	uint32_t words[PHRASE_WORDS];
};

/* Each event has a byte of ticks. Before that may come waits: this byte, and then 8 more. */
#define LONG_WAIT 0xff

struct log_header {
	char magic[16];
	uint32_t version, timed;
	uint64_t id, start_ms;
	uint64_t origin_ticks, origin_ns;
};

enum block_flag {
	BLOCK_GAP = 1 << 0, /* its calls were lost, and it has a summary at most */
	BLOCK_ENDED = 1 << 1, /* its thread or process came to a normal end */
	BLOCK_RUNNING = 1 << 2, /* never stored: the thread may still add to it */
	BLOCK_NAME = 1 << 3, /* it has only a thread and that one's name; from version 2 */
};

/* The summary lets a reader pass over a block without expanding its events. */
enum block_part { PART_SUMMARY, PART_PHRASES, PART_SEQUENCE, PART_STEPS, BLOCK_PARTS };

/* Consecutive chunks of one thread. A block of thread 0 has no parts, and closes the log. */
struct log_block {
	uint32_t checksum; /* of the rest of this head */
	uint32_t flags;
	uint32_t thread, pid, tid;
	uint32_t sequence; /* of its first chunk; a gap has that of the chunk after it */
	uint32_t chunks;
	uint32_t depth, low, end_depth;
	union {
		struct {
			uint64_t calls;
			uint64_t ticks; /* from which the steps count */
		};
		char name[THREAD_NAME_BYTES];
	};
	uint64_t tick_length, unlogged; /* of the run, so far */
	uint32_t sizes[BLOCK_PARTS], checksums[BLOCK_PARTS];
};

/* A summary is the codes of the calls that are open from `low` on, and then these. */
struct code_count {
	uint32_t code;
	uint32_t calls_low, calls_high;
};

_Static_assert(sizeof(struct log_header) == 56 && sizeof(struct log_block) == 104,
	       "no padding that depends on the ABI");

static inline uint32_t log_checksum(const void *bytes, size_t size)
{
	return (uint32_t)crc32_z(0, bytes, size);
}

static inline uint32_t log_block_checksum(const struct log_block *block)
{
	return log_checksum(&block->flags, sizeof(*block) - offsetof(struct log_block, flags));
}
