/* SPDX-License-Identifier: MIT */
/*
 * The run's raw stream: its file, and the chunks in it. Like the record, it may
 * hold anything, so a chunk's number that was read from it goes through pool_check().
 */
#pragma once

#include "record/area.h"
#include "stream-format.h"

struct pool {
	struct stream_header *header; /* NULL unless the run is logged */
	bool timed, has_recorder, is_all_backed;
	uint32_t capacity; /* in chunks */
	struct area heads, slots;
};

extern struct pool pool HIDDEN;

/* The caller of these two is inside own_stack_run(). */
int pool_create(size_t fixed_bytes);
void pool_keep_spare(size_t bytes);

/* Gives `record` time to catch up, for as long as it is seen to be trying. */
void pool_await_recorder(void);

/* These return a chunk's number, or 0. A needed one may go past HOTORDER_LOG_LIMIT. */
uint32_t pool_take(bool needed);
uint32_t pool_take_row(uint32_t count);
uint32_t pool_check(uint32_t number);
uint32_t pool_check_mapped(uint32_t number); /* which makes no system call */

void pool_free(uint32_t number);

/* Hands a chunk over to the tool. */
void pool_seal(uint32_t number);

static inline struct chunk *chunk_at(uint32_t number)
{
	return area_at(&pool.heads,
		       sizeof(struct stream_header) + (uint64_t)(number - 1) * sizeof(struct chunk),
		       sizeof(struct chunk));
}

/* NULL if the row is out of reach. */
static inline void *chunk_row(uint32_t number, uint32_t count)
{
	return area_at(&pool.slots, (uint64_t)(number - 1) * CHUNK_BYTES,
		       (uint64_t)count * CHUNK_BYTES);
}

static inline uint32_t *chunk_words(uint32_t number)
{
	return chunk_row(number, 1);
}
