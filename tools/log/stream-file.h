/* SPDX-License-Identifier: MIT */
/* An open stream, as stream.c and stream-pass.c share it. */
#pragma once

#include "base/shared-map.h"
#include "log/encode.h"
#include "log/stream.h"

/* The run's threads write these as we read. */
#define load(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define store(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)

struct stream {
	const struct folder *raw;
	char *name, *path;
	int fd;
	struct shared_map map;
	struct stream_header *header;
	struct log_header log_header;
	uint64_t stored_bytes; /* as of the lock, or our last write */
	size_t head_bytes; /* of a chunk */
	uint32_t capacity, mapped_chunks;
	struct encoder *encoder;
};

uint64_t stream_chunk_offset(const struct stream *stream, uint64_t chunk);
bool stream_map_used_chunks(struct stream *stream, GError **error);
void stream_set_stored_bytes(struct stream *stream, uint64_t stored);
