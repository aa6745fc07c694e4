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
#define STREAM_VERSION 2
#define STREAM_SUFFIX ".stream"

#define STREAM_DEFAULT_LIMIT (UINT64_C(1) << 30)
#define STREAM_MIN_LIMIT (UINT64_C(64) << 10)
#define STREAM_MAX_LIMIT (UINT64_C(64) << 30)
#define STREAM_LIMIT_RANGE "a size from 64K to 64G"
#define STREAM_MAX_WRITERS 2048
#define STREAM_MAX_DEPTH (1u << 20)
#define THREAD_NAME_BYTES 16
#define CHUNK_BYTES 16384
#define CHUNK_WORDS (CHUNK_BYTES / 4)

/*
 * A word has a code, which is 0 or stands for an edge of the raw record, and a
 * low byte. It says "so many calls returned, and then this one was entered".
 * In a timed stream it says "after so many ticks, this one was entered", or with
 * code 0, "one returned".
 *
 * Unused slots are blank. Without times, the first blank of a chunk collects
 * returns until an entry replaces it. The last slot is always zero.
 */
#define WORD_CODE_BITS 22
#define WORD_CODES (1u << WORD_CODE_BITS)
#define WORD_OF(code) ((uint32_t)(code) << 8)
#define WORD_CODE(word) ((word) >> 8 & (WORD_CODES - 1))
#define WORD_MAX_LOW 0xffu
#define WORD_LOW(word) ((word)&WORD_MAX_LOW)
#define WORD_BLANK 0x80000000u
#define CODE_NONE 0
#define CODE_FIRST_EDGE 1

/*
 * This word is no call. With a low byte of 0, its edge was open when the process
 * was forked. With 1, 2 or 3, its code is that digit of a long wait, in ticks.
 */
#define WORD_SPECIAL 0x40000000u

static inline uint32_t word_returns(uint32_t word, bool timed)
{
	return timed ? word <= WORD_MAX_LOW : WORD_LOW(word);
}

static inline bool word_is_wait(uint32_t word)
{
	return word & WORD_SPECIAL && WORD_LOW(word);
}

static inline bool word_enters(uint32_t word)
{
	return WORD_CODE(word) != CODE_NONE && !word_is_wait(word);
}

static inline uint64_t word_ticks(uint32_t word)
{
	if (!word_is_wait(word))
		return WORD_LOW(word);
	return (uint64_t)WORD_CODE(word) << (WORD_LOW(word) - 1) % 3 * WORD_CODE_BITS;
}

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
	uint32_t depth; /* at its start */
	uint32_t reserved;
	uint16_t dropped_words; /* that are in the gap's counts already */
	uint8_t ended; /* its thread or process has come to a normal end */
	uint8_t backed; /* the disk has promised its space */
	shared64 ticks; /* at its start */
	shared64 lost; /* the calls between it and the chunk before */
	shared64 stored_at; /* while taken: where in the log it is going */
	char name[THREAD_NAME_BYTES]; /* if its thread has been given one; from version 2 */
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
	uint32_t reserved, threads, uses; /* the runtime's own */
	uint32_t current[STREAM_MAX_WRITERS];
	struct chunk chunks[];
};

_Static_assert(sizeof(struct chunk) == 88 &&
		       sizeof(struct stream_header) == 128 + 4 * STREAM_MAX_WRITERS,
	       "no padding that depends on the ABI");

/* Where the slots of a chunk start. One past the last gives the size of the file. */
static inline uint64_t stream_slots_offset_with(size_t head_bytes, uint32_t capacity,
						uint64_t chunk)
{
	uint64_t heads = sizeof(struct stream_header) + (uint64_t)capacity * head_bytes;

	return ((heads + CHUNK_BYTES - 1) / CHUNK_BYTES + chunk - 1) * CHUNK_BYTES;
}

static inline uint64_t stream_slots_offset(uint32_t capacity, uint64_t chunk)
{
	return stream_slots_offset_with(sizeof(struct chunk), capacity, chunk);
}

/* A gap whose sizes were checked. Those in a shared one may have changed since. */
struct sized_gap {
	struct gap *gap;
	uint32_t codes, frames;
};

static inline uint32_t *gap_stack(struct gap *gap, uint32_t codes)
{
	return (uint32_t *)(gap->counts + codes);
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
static inline uint32_t gap_add_chunk(struct sized_gap to, struct chunk *chunk,
				     const uint32_t *words, bool timed)
{
	struct gap *gap = to.gap;
	uint32_t *stack = gap_stack(gap, to.codes);
	uint32_t depth = chunk->depth, counted = chunk->dropped_words;

	for (uint32_t i = 0; i < CHUNK_WORDS - 1 && !(words[i] & WORD_BLANK); i++) {
		uint32_t word = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
		uint32_t code = WORD_CODE(word), returns = word_returns(word, timed);

		depth -= returns < depth ? returns : depth;
		if (depth < gap->low)
			gap->low = depth;
		if (!word_enters(word))
			continue;
		if (depth < to.frames)
			stack[depth] = code;
		depth++;
		if (i < counted || word & WORD_SPECIAL)
			continue;
		if (code < to.codes)
			gap->counts[code]++;
		*(volatile shared64 *)&chunk->lost += 1;
		*(volatile uint16_t *)&chunk->dropped_words = (uint16_t)(i + 1);
	}
	return depth;
}

static inline void stream_free_chunk(struct stream_header *header, struct chunk *chunk,
				     uint32_t number)
{
	uint32_t attempts = 1u << 16; /* better to lose the chunk than to be held here */
	uint64_t old;

	__atomic_store_n(&chunk->tag, CHUNK_FREE, __ATOMIC_RELEASE);
	do {
		old = __atomic_load_n(&header->free, __ATOMIC_ACQUIRE);
		chunk->next = (uint32_t)old;
	} while (!__sync_bool_compare_and_swap(&header->free, old,
					       ((old >> 32) + 1) << 32 | number) &&
		 --attempts);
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
