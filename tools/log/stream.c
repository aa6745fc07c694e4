/* SPDX-License-Identifier: MIT */
/*
 * We may be killed at any point too. A chunk is marked as taken, with the place
 * in the log that it goes to, and is freed only once stored_bytes has passed that.
 *
 * Any process of the run may rewrite the stream as we read. So what leads
 * anywhere is copied and then checked, and the header's constants are read once.
 */
#include "log/stream.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/mappers.h"
#include "base/progress.h"
#include "base/shared-map.h"
#include "base/text.h"
#include "log/encode.h"
#include "log/files.h"

#define DRAIN_CHUNKS 128
#define RESIDENT_CHUNKS 2048
#define MAX_DISK_RESERVE (64 << 20)
#define DISK_RESERVE_SHARE 4
#define MAX_CAPACITY (2 * STREAM_MAX_LIMIT / CHUNK_BYTES)
#define MAX_VISITS_TO_A_GAP 4 /* two chunks may share it, and it is read and then freed */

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

/* A chunk's head, as it was when we looked. */
struct piece {
	uint32_t number;
	struct chunk chunk;
};

/* One pass over the chunks that are due. */
struct pass {
	struct stream *stream;
	enum stream_purpose purpose;
	bool is_copy, is_live;
	int fd;
	const char *path;
	GArray *pieces;
	guint first; /* of those in the blocks that are not written yet */
	bool has_block;
	uint64_t gap_chunks_visited;
	GString *out;
};

void stream_free(struct stream *stream)
{
	shared_map_clear(&stream->map);
	descriptor_close(stream->fd);
	encoder_free(stream->encoder);
	g_free(stream->name);
	g_free(stream->path);
	g_free(stream);
}

static uint64_t slots_offset(const struct stream *stream, uint64_t chunk)
{
	return stream_slots_offset_with(stream->head_bytes, stream->capacity, chunk);
}

/* Only what is in use is mapped: we may be running under the program's address space limit. */
static bool map_chunks(struct stream *stream, uint32_t count, GError **error)
{
	size_t size = slots_offset(stream, (uint64_t)count + 1);

	if (!shared_map_resize(&stream->map, size, error))
		return false;
	madvise(stream->map.start, size, MADV_RANDOM);
	stream->header = stream->map.start;
	stream->mapped_chunks = count;
	return true;
}

static bool map_used_chunks(struct stream *stream, GError **error)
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
	return (uint64_t)status.st_size >= slots_offset(stream, (uint64_t)header.capacity + 1) ||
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

static void set_stored_bytes(struct stream *stream, uint64_t stored)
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

static struct chunk *chunk_at(const struct stream *stream, uint32_t number)
{
	return (void *)((char *)stream->header->chunks + (number - 1) * stream->head_bytes);
}

static uint32_t *words_of(const struct stream *stream, uint32_t number)
{
	return (uint32_t *)((char *)stream->header + slots_offset(stream, number));
}

static int compare_pieces(const void *left, const void *right)
{
	const struct chunk *a = &((const struct piece *)left)->chunk;
	const struct chunk *b = &((const struct piece *)right)->chunk;

	return a->thread != b->thread ? COMPARE(a->thread, b->thread) :
					COMPARE(a->sequence, b->sequence);
}

/* The size of the gap that starts at a chunk, or 0 if there is none, or it makes no sense. */
static uint32_t gap_chunks(struct pass *pass, uint32_t number, struct gap *shape)
{
	const uint64_t mapped = pass->stream->mapped_chunks;

	if (!number || number > mapped || pass->gap_chunks_visited > MAX_VISITS_TO_A_GAP * mapped)
		return 0;
	shared_copy(shape, words_of(pass->stream, number), sizeof(*shape));
	if (shape->chunks > mapped - number + 1 || shape->codes > 2 * WORD_CODES ||
	    shape->frames > 2 * STREAM_MAX_DEPTH ||
	    gap_bytes(shape->codes, shape->frames) > (uint64_t)shape->chunks * CHUNK_BYTES)
		return 0;
	pass->gap_chunks_visited += shape->chunks;
	return shape->chunks;
}

static struct gap *copy_gap(struct pass *pass, uint32_t number)
{
	struct gap shape, *gap;

	if (!gap_chunks(pass, number, &shape))
		return g_new0(struct gap, 1);
	gap = g_memdup2(words_of(pass->stream, number), gap_bytes(shape.codes, shape.frames));
	*gap = shape;
	return gap;
}

static void release(struct pass *pass, uint32_t number)
{
	struct stream *stream = pass->stream;
	uint32_t gap = load(&chunk_at(stream, number)->gap);
	struct gap shape;

	stream_free_chunk(stream->header, chunk_at(stream, number), number);
	__atomic_fetch_sub(&stream->header->backlog, 1, __ATOMIC_SEQ_CST);
	for (uint32_t i = gap_chunks(pass, gap, &shape); i--;)
		stream_free_chunk(stream->header, chunk_at(stream, gap + i), gap + i);
}

/* Whether a chunk is for this pass. One that a killed hotorder had stored is freed on the way. */
static bool claim(struct pass *pass, uint32_t number, uint32_t tag)
{
	struct chunk *chunk = chunk_at(pass->stream, number);
	enum chunk_state state = CHUNK_STATE(tag);

	if (state == CHUNK_FREE || state >= CHUNK_GAP || !chunk->thread)
		return false;
	if (state == CHUNK_TAKEN && chunk->stored_at &&
	    chunk->stored_at <= stream_stored_bytes(pass->stream)) {
		if (!pass->is_copy)
			release(pass, number);
		return false;
	}
	if (pass->is_copy)
		return true;
	if (state != CHUNK_TAKEN && pass->is_live &&
	    (state != CHUNK_FULL ||
	     !__sync_bool_compare_and_swap(&chunk->tag, tag, CHUNK_RETAG(tag, CHUNK_TAKEN))))
		return false;
	store(&chunk->stored_at, 0);
	return true;
}

/* A thread that gave a chunk a gap had taken the gap's chunks before, so we map them last. */
static bool find_pieces(struct pass *pass, GError **error)
{
	struct stream *stream = pass->stream;

	if (!map_used_chunks(stream, error))
		return false;
	for (uint32_t number = 1; number <= stream->mapped_chunks; number++) {
		uint32_t tag = load(&chunk_at(stream, number)->tag);
		struct piece piece = { number, { 0 } };

		if (!claim(pass, number, tag))
			continue;
		shared_copy(&piece.chunk, chunk_at(stream, number), stream->head_bytes);
		piece.chunk.tag = tag;
		g_array_append_val(pass->pieces, piece);
	}
	g_array_sort(pass->pieces, compare_pieces);
	return map_used_chunks(stream, error);
}

static const struct piece *piece_at(const struct pass *pass, guint index)
{
	return &g_array_index(pass->pieces, struct piece, index);
}

static struct log_block shared_fields(const struct pass *pass, const struct chunk *last)
{
	const struct stream_header *header = pass->stream->header;
	bool is_running = last && pass->is_live && CHUNK_STATE(last->tag) == CHUNK_WRITING;

	return (struct log_block){ .flags = last && last->ended ? BLOCK_ENDED :
					    is_running		? BLOCK_RUNNING :
								  0,
				   .tick_length = load(&header->tick_length),
				   .unlogged = load(&header->unlogged) };
}

static void give_space_back(const struct pass *pass, guint from, guint to)
{
	for (guint next; from < to; from = next) {
		uint32_t number = piece_at(pass, from)->number;

		for (next = from;
		     next < to && piece_at(pass, next)->number == number + next - from;)
			chunk_at(pass->stream, piece_at(pass, next++)->number)->backed = false;
		fallocate(pass->stream->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  (off_t)slots_offset(pass->stream, number),
			  (off_t)(next - from) * CHUNK_BYTES);
	}
}

static bool commit(struct pass *pass, guint end, GError **error)
{
	struct stream *stream = pass->stream;
	uint64_t stored = stream_stored_bytes(stream) + pass->out->len;

	if (!stream_check(stream, error))
		return false;
	if (!descriptor_write(pass->fd, pass->out))
		return fail_errno(error, "cannot write %s", pass->path);
	g_string_truncate(pass->out, 0);
	if (pass->is_copy)
		return true;
	for (guint i = pass->first; i < end; i++) {
		struct chunk *chunk = chunk_at(stream, piece_at(pass, i)->number);

		store(&chunk->stored_at, stored);
	}
	set_stored_bytes(stream, stored);
	if (!stream_check(stream, error))
		return false;
	if (pass->purpose == STREAM_EXIT && pass->is_live)
		give_space_back(pass, pass->first, end);
	for (guint i = pass->first; i < end; i++)
		release(pass, piece_at(pass, i)->number);
	return true;
}

/* Writes all that is before the piece at `end`. */
static bool flush(struct pass *pass, guint end, GError **error)
{
	struct stream *stream = pass->stream;

	if (pass->has_block)
		encoder_finish(stream->encoder,
			       shared_fields(pass, &piece_at(pass, end - 1)->chunk), pass->out);
	pass->has_block = false;
	if (!commit(pass, end, error))
		return false;
	if (pass->pieces->len > RESIDENT_CHUNKS)
		madvise(stream->header, stream->map.size, MADV_DONTNEED);
	progress_advance(end - pass->first);
	pass->first = end;
	return true;
}

static bool follows(const struct chunk *before, const struct chunk *chunk)
{
	return before && chunk->thread == before->thread && chunk->sequence == before->sequence + 1;
}

static bool is_dropping(const struct chunk *chunk)
{
	return CHUNK_STATE(chunk->tag) == CHUNK_DROPPING;
}

/* In a copy, the thread may be writing the chunk, or may reuse it. */
static void add_piece(struct pass *pass, const struct piece *piece, bool has_gap)
{
	struct stream *stream = pass->stream;
	struct chunk chunk = piece->chunk;
	g_autofree struct gap *gap =
		has_gap || is_dropping(&chunk) ? copy_gap(pass, chunk.gap) : NULL;
	const uint32_t *words = words_of(stream, piece->number);
	uint32_t copy[CHUNK_WORDS] __attribute__((aligned(64)));

	if (pass->is_copy) {
		/* Backwards, so that every slot before a written one is seen as written. */
		shared_copy(copy, words, sizeof(copy));
		words = copy;
		__atomic_thread_fence(__ATOMIC_SEQ_CST);
		if (CHUNK_RETAG(load(&chunk_at(stream, piece->number)->tag) ^ chunk.tag, 0))
			return;
	}
	if (is_dropping(&chunk)) {
		chunk.depth = gap_add_chunk((struct sized_gap){ gap, gap->codes, gap->frames },
					    &chunk, words, stream->log_header.timed);
		chunk.sequence++;
	}
	if (gap)
		encoder_put_gap(stream->encoder, &chunk, gap, shared_fields(pass, &chunk),
				pass->out);
	if (!is_dropping(&chunk)) {
		encoder_add(stream->encoder, &chunk, words);
		pass->has_block = true;
	}
}

static void put_new_name(struct pass *pass, const struct chunk *before, const struct chunk *chunk)
{
	struct log_block head = { .flags = BLOCK_NAME, .thread = chunk->thread };

	if (!*chunk->name ||
	    (follows(before, chunk) && !strncmp(before->name, chunk->name, sizeof(head.name))))
		return;
	memcpy(head.name, chunk->name, sizeof(head.name) - 1);
	encoder_put_head(head, pass->out);
}

static bool write_pieces(struct pass *pass, GError **error)
{
	const struct chunk *before = NULL;

	for (guint i = 0; i < pass->pieces->len; i++) {
		const struct chunk *chunk = &piece_at(pass, i)->chunk;
		/* A thread that died as it dropped a chunk may have passed the gap on already. */
		bool has_heir = follows(before, chunk) && is_dropping(before);
		bool has_gap = (chunk->gap || chunk->lost) && !has_heir;

		if (i && !has_heir &&
		    (!follows(before, chunk) || has_gap || is_dropping(chunk) || pass->is_copy ||
		     encoder_is_full(pass->stream->encoder)) &&
		    !flush(pass, i, error))
			return false;
		put_new_name(pass, before, chunk);
		add_piece(pass, piece_at(pass, i), has_gap);
		before = chunk;
	}
	if (pass->pieces->len && !flush(pass, pass->pieces->len, error))
		return false;
	if (pass->is_live && !pass->is_copy)
		return true;
	encoder_put_head(shared_fields(pass, NULL), pass->out);
	return commit(pass, pass->first, error);
}

/* What a failure has left taken is the next pass's, or a copy's. */
static bool run_pass(struct pass *pass, GError **error)
{
	g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(struct piece));
	g_autoptr(GString) out = g_string_new(NULL);
	bool done;

	pass->pieces = pieces;
	pass->out = out;
	if (!find_pieces(pass, error))
		return false;
	if (pass->is_copy || pass->purpose != STREAM_STORE)
		return write_pieces(pass, error);
	progress_begin("compressing the call log", pieces->len);
	done = write_pieces(pass, error);
	progress_end();
	return done;
}

bool stream_copy_rest(struct stream *stream, int fd, GError **error)
{
	return run_pass(&(struct pass){ stream, .is_copy = true, .is_live = stream_is_live(stream),
					.fd = fd, .path = "a copy of the log's end" },
			error);
}

static bool leaves_disk_reserve(const struct stream *stream, GError **error)
{
	struct statvfs disk;

	return fstatvfs(stream->fd, &disk) ||
	       disk.f_bavail * disk.f_frsize >=
		       MIN(MAX_DISK_RESERVE, disk.f_blocks * disk.f_frsize / DISK_RESERVE_SHARE) ||
	       fail(error, "the disk is nearly full");
}

static bool seek_to_stored_end(struct stream *stream, int fd, const char *path, GError **error)
{
	struct log_header header = stream_log_header(stream);
	off_t size = lseek(fd, 0, SEEK_END), stored = (off_t)stream_stored_bytes(stream);

	if (size < stored)
		return fail(error, "%s is cut short", path);
	if (size > stored && (ftruncate(fd, stored) || lseek(fd, 0, SEEK_END) < 0))
		return fail_errno(error, "cannot write %s", path);
	if (stored)
		return true;
	errno = ENOSPC;
	if (write(fd, &header, sizeof(header)) != sizeof(header))
		return fail_errno(error, "cannot write %s", path);
	set_stored_bytes(stream, sizeof(header));
	return true;
}

bool stream_store(struct stream *stream, const struct folder *top, enum stream_purpose purpose,
		  GError **error)
{
	g_autofree char *name =
		log_file_name(stream->log_header.start_ms, stream->log_header.id, LOG_SUFFIX);
	g_autoptr(Folder) logs = logs_folder_make(top, error);
	g_autofree char *path = logs ? folder_path(logs, name) : NULL;
	g_auto(descriptor) fd = logs ? file_open_with(logs, name, O_WRONLY | O_CREAT, error) : -1;
	struct pass pass = { stream, purpose, .is_live = stream_is_live(stream), .fd = fd,
			     .path = path };

	if (fd < 0 || (purpose == STREAM_DRAIN && !leaves_disk_reserve(stream, error)) ||
	    !seek_to_stored_end(stream, fd, path, error) || !run_pass(&pass, error))
		return false;
	return pass.is_live || !unlinkat(stream->raw->fd, stream->name, 0) ||
	       fail_errno(error, "cannot remove %s", stream->path);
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
