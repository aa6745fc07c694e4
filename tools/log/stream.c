/* SPDX-License-Identifier: MIT */
/*
 * Opens, maps and locks a raw stream. Any process of the run may rewrite it as we
 * read, so the header's constants are read once.
 */
#include "log/stream.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/mappers.h"
#include "base/text.h"
#include "log/files.h"
#include "log/stream-file.h"

#define DRAIN_CHUNKS 128
#define MAX_CAPACITY (2 * STREAM_MAX_LIMIT / CHUNK_BYTES)

void stream_free(struct stream *stream)
{
	shared_map_clear(&stream->map);
	descriptor_close(stream->fd);
	encoder_free(stream->encoder);
	g_free(stream->name);
	g_free(stream->path);
	g_free(stream);
}

uint64_t stream_chunk_offset(const struct stream *stream, uint64_t chunk)
{
	return stream_slots_offset_with(stream->head_bytes, stream->capacity, chunk);
}

/* Only what is in use is mapped: we may be running under the program's address space limit. */
static bool map_chunks(struct stream *stream, uint32_t count, GError **error)
{
	size_t size = stream_chunk_offset(stream, (uint64_t)count + 1);

	if (!shared_map_resize(&stream->map, size, error))
		return false;
	madvise(stream->map.start, size, MADV_RANDOM);
	stream->header = stream->map.start;
	stream->mapped_chunks = count;
	return true;
}

bool stream_map_used_chunks(struct stream *stream, GError **error)
{
	uint32_t claimed = load(&stream->header->used), used = MIN(claimed, stream->capacity);

	return used <= stream->mapped_chunks || map_chunks(stream, used, error);
}

static bool check_header(struct stream *stream, GError **error)
{
	struct stream_header header = { 0 };
	struct stat status;

	if (pread(stream->fd, &header, sizeof(header), 0) < 0 || fstat(stream->fd, &status))
		return fail_errno(error, "cannot read %s", stream->path);
	if (status.st_size < (off_t)sizeof(header))
		return fail(error, "%s is cut short", stream->path);
	if (!log_check_version(header.magic, STREAM_MAGIC, header.version, stream->path, error))
		return false;
	if (header.capacity > MAX_CAPACITY)
		return fail(error, "%s is damaged: its header is malformed", stream->path);
	stream->capacity = header.capacity;
	stream->log_header =
		(struct log_header){ LOG_MAGIC,		LOG_VERSION,
				     header.timed != 0, log_run_id(stream->name, header.id),
				     header.start_ms,	header.origin_ticks,
				     header.origin_ns };
	stream->head_bytes =
		header.version > 1 ? sizeof(struct chunk) : offsetof(struct chunk, name);
	return (uint64_t)status.st_size >=
		       stream_chunk_offset(stream, (uint64_t)header.capacity + 1) ||
	       fail(error, "%s is cut short", stream->path);
}

struct stream *stream_open(const struct folder *raw, const char *name, bool writable,
			   GError **error)
{
	g_autoptr(Stream) stream = g_new0(struct stream, 1);

	*stream = (struct stream){ raw, g_strdup(name), folder_path(raw, name),
				   .fd = file_open_with(raw, name, writable ? O_RDWR : O_RDONLY,
							error) };
	stream->map =
		(struct shared_map){ .fd = stream->fd, .path = stream->path, .writable = writable };
	if (stream->fd < 0 || !check_header(stream, error) || !map_chunks(stream, 0, error))
		return NULL;
	stream->encoder = encoder_new(stream->log_header.timed);
	return g_steal_pointer(&stream);
}

static int try_lock(int fd)
{
	bool writable = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR;

	return fcntl(fd, F_OFD_SETLK, &(struct flock){ .l_type = writable ? F_WRLCK : F_RDLCK });
}

bool stream_check(const struct stream *stream, GError **error)
{
	return shared_map_check(&stream->map, error);
}

static bool read_stored_bytes(struct stream *stream, GError **error)
{
	uint64_t stored = load(&stream->header->stored_bytes);

	if (!stream_check(stream, error))
		return false;
	if (stored < stream->stored_bytes || stored > INT64_MAX ||
	    (stored && stored < sizeof(struct log_header)))
		return fail(error, "%s is damaged: its header is malformed", stream->path);
	stream->stored_bytes = stored;
	return true;
}

void stream_set_stored_bytes(struct stream *stream, uint64_t stored)
{
	stream->stored_bytes = stored;
	store(&stream->header->stored_bytes, stored);
}

bool stream_lock(struct stream *stream, bool wait, GError **error)
{
	struct stat status;

	if (wait ? !file_await_lock(stream->fd, stream->path, try_lock, error) :
		   try_lock(stream->fd) && !fail_errno(error, "cannot lock %s", stream->path))
		return false;
	if (!fstat(stream->fd, &status) && !status.st_nlink)
		g_set_error(error, HOTORDER_ERROR, ERROR_NOT_FOUND, "%s is gone", stream->path);
	else if (read_stored_bytes(stream, error))
		return true;
	stream_unlock(stream);
	return false;
}

void stream_unlock(struct stream *stream)
{
	fcntl(stream->fd, F_OFD_SETLK, &(struct flock){ .l_type = F_UNLCK });
}

bool stream_is_live(const struct stream *stream)
{
	return mappers_of_raw_file(stream->raw, stream->name, stream->fd) != MAPPERS_NONE;
}

struct log_header stream_log_header(const struct stream *stream)
{
	return stream->log_header;
}

uint64_t stream_stored_bytes(const struct stream *stream)
{
	return stream->stored_bytes;
}

/* Larger blocks compress better, but a thread must not be kept waiting for one. */
bool stream_is_worth_draining(struct stream *stream)
{
	uint32_t backlog = load(&stream->header->backlog);

	return backlog >= DRAIN_CHUNKS ||
	       (backlog && load(&stream->header->used) >= load(&stream->header->limit)) ||
	       !stream_is_live(stream);
}

void stream_stop_draining(struct stream *stream)
{
	store(&stream->header->drained, false);
}
