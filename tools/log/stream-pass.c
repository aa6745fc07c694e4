/* SPDX-License-Identifier: MIT */
/*
 * Moves a raw stream's chunks into its log, or copies them.
 *
 * We may be killed at any point too. A chunk is marked as taken, with the place
 * in the log that it goes to, and is freed only once stored_bytes has passed that.
 * Any process of the run may rewrite the stream, so what leads anywhere is copied
 * and then checked.
 */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"
#include "log/files.h"
#include "log/stream-file.h"

#define RESIDENT_CHUNKS 2048
#define MAX_DISK_RESERVE (64 << 20)
#define DISK_RESERVE_SHARE 4
#define MAX_VISITS_TO_A_GAP 4 /* two chunks may share it, and it is read and then freed */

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

static struct chunk *chunk_at(const struct stream *stream, uint32_t number)
{
	return (void *)((char *)stream->header->chunks + (number - 1) * stream->head_bytes);
}

static uint32_t *words_of(const struct stream *stream, uint32_t number)
{
	return (uint32_t *)((char *)stream->header + stream_chunk_offset(stream, number));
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

	if (!stream_map_used_chunks(stream, error))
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
	return stream_map_used_chunks(stream, error);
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
			  (off_t)stream_chunk_offset(pass->stream, number),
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
	stream_set_stored_bytes(stream, stored);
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
	stream_set_stored_bytes(stream, sizeof(header));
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
