/* SPDX-License-Identifier: MIT */
/*
 * The raw stream: a run's call log, until the tool has compressed it.
 *
 * It is a header, a row of chunk heads, and then the chunks' slots. A thread
 * fills one chunk at a time. The tool takes full chunks and hands them back; if
 * it does not, a thread reuses its own oldest, and keeps a gap in its place. As
 * in the raw record, any process may die at any instruction.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "record-format.h"

#define STREAM_MAGIC "hotorder stream"
#define STREAM_VERSION 1
#define STREAM_SUFFIX ".stream"

#define STREAM_DEFAULT_LIMIT (UINT64_C(1) << 30)
#define STREAM_MIN_LIMIT (UINT64_C(64) << 10)
#define STREAM_MAX_LIMIT (UINT64_C(64) << 30)
#define STREAM_LIMIT_RANGE "a size from 64K to 64G"
#define STREAM_LANES 2048
#define STREAM_MAX_DEPTH (1u << 20)
#define CHUNK_BYTES 16384
#define CHUNK_WORDS (CHUNK_BYTES / 4)

/*
 * A word says "so many calls returned, and then this one was entered". A slot
 * is a word; in a timed stream it is a word and then the low half of the time,
 * and has either one return or one entry.
 *
 * Unused slots are blank. The first blank of a chunk collects returns until an
 * entry replaces it. The last slot is always zero.
 */
#define WORD_BLANK 0x80000000u
#define WORD_INHERITED 0x40000000u /* it was open when this process was forked, and is no call */
#define WORD_MAX_RETURNS 0xffu
#define WORD_RETURNS(word) ((word)&WORD_MAX_RETURNS)
#define WORD_CODE(word) ((word) >> 8 & (WORD_CODES - 1))
#define WORD_OF(code) ((uint32_t)(code) << 8)
#define WORD_CODES (1u << 22)

/* An epoch's time is the high half of those that follow. Edges are the raw record's. */
enum { CODE_NONE, CODE_EPOCH, CODE_FIRST_EDGE };

enum chunk_state {
	CHUNK_FREE,
	CHUNK_WRITING,
	CHUNK_FULL,
	CHUNK_TAKEN, /* by the tool */
	CHUNK_DROPPING, /* its thread is adding it to its gap */
	CHUNK_HELD, /* it is about to be given the gap of the one before */
	CHUNK_GAP,
};

#define CHUNK_STATE(tag) ((tag)&0xffu)
#define CHUNK_RETAG(tag, state) (((tag) & ~0xffu) | (state))

/* Chunks are numbered from 1, so that 0 is none. */
struct chunk {
	uint32_t tag; /* its blank word, which differs for each use, plus its state */
	uint32_t next, previous; /* in its thread; next is also for the free list */
	uint32_t gap; /* where the gap before it starts */
	uint32_t thread, process; /* numbered from 1; a process as its first thread is */
	uint32_t pid, tid;
	uint32_t sequence; /* in its thread, from 0 */
	uint32_t depth, epoch; /* at its start */
	uint16_t dropped_words; /* that are in the gap's counts already */
	uint8_t ended; /* its thread or process has come to a normal end */
	uint8_t backed; /* the disk has promised its space */
	shared64 lost; /* the calls between it and the chunk before */
	shared64 stored_at; /* while taken: where in the log it is going */
};

/* What dropped chunks leave behind. It takes the slots of some chunks in a row. */
struct gap {
	uint32_t chunks;
	uint32_t codes, frames;
	uint32_t low; /* the least depth that was reached */
	shared64 counts[]; /* by code; then the code of each open call, by depth */
};

struct stream_header {
	char magic[16];
	uint32_t version;
	uint32_t timed;
	uint64_t id, start_ms; /* as in the raw record */
	uint64_t origin_ticks, origin_ns; /* one moment; the second is CLOCK_MONOTONIC's */
	shared64 tick_length; /* in nanoseconds, times 2^32 */
	shared64 unlogged; /* the calls of threads that could get no chunk */
	shared64 free; /* a count of changes, and below it the first free chunk */
	shared64 stored_bytes; /* of the log: the rest was cut off in the writing */
	shared64 stalled_at; /* stored_bytes, when a thread last gave up waiting for it to grow */
	uint32_t capacity, used, limit; /* in chunks */
	uint32_t backlog; /* full chunks */
	uint32_t drained; /* `hotorder record` is taking them */
	uint32_t usable, threads, uses; /* the runtime's own */
	uint32_t current[STREAM_LANES];
	struct chunk chunks[];
};

_Static_assert(sizeof(struct chunk) == 64 && sizeof(struct stream_header) == 128 + 4 * STREAM_LANES,
	       "no padding that depends on the ABI");

/* Where the slots of a chunk start. One past the last gives the size of the file. */
static inline uint64_t stream_slots_offset(uint32_t capacity, uint64_t chunk)
{
	uint64_t heads = sizeof(struct stream_header) + (uint64_t)capacity * sizeof(struct chunk);

	return ((heads + CHUNK_BYTES - 1) / CHUNK_BYTES + chunk - 1) * CHUNK_BYTES;
}

static inline uint32_t *gap_stack(struct gap *gap)
{
	return (uint32_t *)(gap->counts + gap->codes);
}

static inline uint64_t gap_bytes(uint32_t codes, uint32_t frames)
{
	return sizeof(struct gap) + (uint64_t)codes * sizeof(uint64_t) +
	       (uint64_t)frames * sizeof(uint32_t);
}

/*
 * Returns the depth at the chunk's end. It can be run again after a death half
 * way, which then miscounts one call at most.
 */
static inline uint32_t gap_add_chunk(struct gap *gap, struct chunk *chunk, const uint32_t *words,
				     bool timed)
{
	uint32_t depth = chunk->depth, counted = chunk->dropped_words;

	for (uint32_t i = 0; i < CHUNK_WORDS && !(words[i] & WORD_BLANK); i += 1 + timed) {
		uint32_t code = WORD_CODE(words[i]);

		depth -= WORD_RETURNS(words[i]) < depth ? WORD_RETURNS(words[i]) : depth;
		if (depth < gap->low)
			gap->low = depth;
		if (code < CODE_FIRST_EDGE)
			continue;
		if (depth < gap->frames)
			gap_stack(gap)[depth] = code;
		depth++;
		if (i < counted || words[i] & WORD_INHERITED)
			continue;
		if (code < gap->codes)
			gap->counts[code]++;
		*(volatile shared64 *)&chunk->lost += 1;
		*(volatile uint16_t *)&chunk->dropped_words = (uint16_t)(i + 1);
	}
	return depth;
}

static inline void stream_free_chunk(struct stream_header *header, uint32_t number)
{
	struct chunk *chunk = &header->chunks[number - 1];
	uint64_t old;

	__atomic_store_n(&chunk->tag, CHUNK_FREE, __ATOMIC_RELEASE);
	do {
		old = __atomic_load_n(&header->free, __ATOMIC_ACQUIRE);
		chunk->next = (uint32_t)old;
	} while (!__sync_bool_compare_and_swap(&header->free, old,
					       ((old >> 32) + 1) << 32 | number));
}

/* HOTORDER_LOG_LIMIT: bytes, or with K, M or G and any "iB" or "B". Returns 0 if it is not that. */
static inline uint64_t stream_parse_limit(const char *text)
{
	uint64_t bytes = 0;
	int unit;

	for (; *text >= '0' && *text <= '9' && bytes <= STREAM_MAX_LIMIT; text++)
		bytes = bytes * 10 + (uint64_t)(*text - '0');
	unit = (*text | ' ') == 'k' ? 10 :
	       (*text | ' ') == 'm' ? 20 :
	       (*text | ' ') == 'g' ? 30 :
				      0;
	text += unit ? 1 + (text[1] == 'i') : 0;
	text += *text == 'B';
	if (*text || bytes > STREAM_MAX_LIMIT >> unit || bytes << unit < STREAM_MIN_LIMIT)
		return 0;
	return bytes << unit;
}
