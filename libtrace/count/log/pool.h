/* SPDX-License-Identifier: MIT */
/* The run's raw stream: its file, and the chunks in it. */
#pragma once

#include "stream-format.h"
#include "sys/base.h"

struct pool {
	struct stream_header *header; /* NULL unless the run is logged */
	char *slots; /* of the first chunk */
	size_t mapped_bytes;
	bool timed;
};

extern struct pool pool HIDDEN;

/* The caller of these three is inside own_stack_run(). */
int pool_create(void);
void pool_fit_address_space(void);
void pool_keep_spare(void);

/* Gives `record` time to catch up, for as long as it is seen to be trying. */
void pool_await_recorder(void);

/* These return a chunk's number, or 0. A needed one may go past HOTORDER_LOG_LIMIT. */
uint32_t pool_take(bool needed);
uint32_t pool_take_row(uint32_t count);

/* Hands a chunk over to the tool. */
void pool_seal(uint32_t number);

static inline struct chunk *chunk_at(uint32_t number)
{
	return &pool.header->chunks[number - 1];
}

static inline uint32_t *chunk_words(uint32_t number)
{
	return (uint32_t *)(pool.slots + (size_t)(number - 1) * CHUNK_BYTES);
}
