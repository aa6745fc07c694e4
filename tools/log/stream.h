/* SPDX-License-Identifier: MIT */
/* A raw stream, which its run may still be writing, and moving its chunks into the stored log. */
#pragma once

#include "base/file.h"
#include "log/format.h"

struct stream;

/* name ends in STREAM_SUFFIX. A stream that is not writable can only be copied. */
struct stream *stream_open(const struct folder *raw, const char *name, bool writable,
			   GError **error);
void stream_free(struct stream *stream);
typedef struct stream Stream;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

/* What follows needs the lock. It fails with ERROR_NOT_FOUND if the stream has been removed. */
bool stream_lock(struct stream *stream, bool wait, GError **error);
void stream_unlock(struct stream *stream);

struct log_header stream_log_header(const struct stream *stream);

/* How much of the stored log is whole. */
uint64_t stream_stored_bytes(const struct stream *stream);

/* Appends the chunks that are not stored yet to a file, as blocks, and leaves them as they are. */
bool stream_copy_rest(struct stream *stream, int fd, GError **error);

enum stream_purpose {
	STREAM_STORE,
	STREAM_DRAIN, /* keeps space on the disk for the program and the counts */
	STREAM_EXIT, /* gives the chunks' space back, since a process is ending */
};

/* Stores the full chunks. Once the run has ended it stores them all, and removes the stream. */
bool stream_store(struct stream *stream, const struct folder *top, enum stream_purpose purpose,
		  GError **error);

/* These need no lock. */
bool stream_check(const struct stream *stream, GError **error); /* has its file failed us? */
bool stream_is_live(const struct stream *stream);
bool stream_is_worth_draining(struct stream *stream);
void stream_stop_draining(struct stream *stream);
