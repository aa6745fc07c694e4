/* SPDX-License-Identifier: MIT */
#include "log/run.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "log/files.h"
#include "log/stream.h"

static GError **first_damage(struct log_run *run)
{
	return run->damage ? NULL : &run->damage;
}

static void set_damaged_at(struct log_run *run, off_t offset)
{
	g_set_error(first_damage(run), HOTORDER_ERROR, ERROR_FAILED,
		    "%s is damaged or cut short at byte %s", run->path, GROUPED((uint64_t)offset));
}

void log_run_set_damaged(struct log_run *run, const struct placed_block *block)
{
	set_damaged_at(run, block->offset);
}

static uint64_t parts_size(const struct log_block *head, enum block_part end)
{
	uint64_t size = 0;

	for (enum block_part part = 0; part < end; part++)
		size += head->sizes[part];
	return size;
}

static bool is_sound(const struct log_block *head, off_t room)
{
	return head->checksum == log_block_checksum(head) &&
	       parts_size(head, BLOCK_PARTS) <=
		       (uint64_t)MIN(room, 2 * (off_t)LOG_MAX_PART_BYTES) &&
	       MAX(head->depth, head->end_depth) <= STREAM_MAX_DEPTH &&
	       head->low <= MIN(head->depth, head->end_depth);
}

/* Returns whether the last block closes the log. */
static bool index_blocks(struct log_run *run, int fd, off_t offset, off_t end)
{
	bool is_closed = false;

	while (offset < end) {
		struct placed_block block = { .fd = fd,
					      .offset = offset + (off_t)sizeof(block.head) };

		if (block.offset > end ||
		    pread(fd, &block.head, sizeof(block.head), offset) != sizeof(block.head) ||
		    !is_sound(&block.head, end - block.offset)) {
			set_damaged_at(run, offset);
			return false;
		}
		if (block.head.flags & BLOCK_NAME) {
			g_hash_table_insert(run->thread_names, GUINT_TO_POINTER(block.head.thread),
					    g_strndup(block.head.name, sizeof(block.head.name)));
			offset = block.offset;
			continue;
		}
		run->tick_length = block.head.tick_length;
		run->unlogged = block.head.unlogged;
		is_closed = !block.head.thread;
		if (!is_closed)
			g_array_append_val(run->blocks, block);
		offset = block.offset + (off_t)parts_size(&block.head, BLOCK_PARTS);
	}
	return is_closed;
}

/* With a stream, the log is not closed, and only so much of it is whole. */
static void index_stored(struct log_run *run, const struct folder *logs, const char *name,
			 const struct stream *stream)
{
	struct log_header header = { 0 };
	off_t end;

	if (stream && !stream_stored_bytes(stream))
		return;
	run->stored_fd = file_open(logs, name, first_damage(run));
	if (run->stored_fd < 0 || read(run->stored_fd, &header, sizeof(header)) < 0 ||
	    !log_check_version(header.magic, LOG_MAGIC, header.version, run->path,
			       first_damage(run)))
		return;
	run->header = header;
	end = stream ? (off_t)stream_stored_bytes(stream) : lseek(run->stored_fd, 0, SEEK_END);
	if (!index_blocks(run, run->stored_fd, sizeof(header), end) && !stream)
		set_damaged_at(run, end);
}

static void index_copy(struct log_run *run, struct stream *stream)
{
	run->header = stream_log_header(stream);
	run->copy_fd = memfd_create("hotorder log", MFD_CLOEXEC);
	if (run->copy_fd < 0)
		error_set_errno(first_damage(run), "cannot copy the end of %s", run->path);
	else if (stream_copy_rest(stream, run->copy_fd, first_damage(run)))
		index_blocks(run, run->copy_fd, 0, lseek(run->copy_fd, 0, SEEK_END));
}

static struct stream *lock_stream(struct log_run *run, const struct folder *raw, const char *stem)
{
	g_autofree char *name = log_stream_name(stem);
	g_autoptr(GError) error = NULL;
	g_autoptr(Stream) stream = raw ? stream_open(raw, name, false, &error) : NULL;

	if (stream && stream_lock(stream, true, &error))
		return g_steal_pointer(&stream);
	if (error && !error_is(error, ERROR_NOT_FOUND))
		g_propagate_error(first_damage(run), g_steal_pointer(&error));
	return NULL;
}

static int compare_blocks(const void *left, const void *right)
{
	const struct log_block *a = left, *b = right;

	if (a->thread != b->thread)
		return COMPARE(a->thread, b->thread);
	return a->sequence != b->sequence ? COMPARE(a->sequence, b->sequence) :
					    COMPARE(a->chunks, b->chunks);
}

static void list_threads(struct log_run *run)
{
	struct log_thread *thread = NULL;

	g_array_sort(run->blocks, compare_blocks);
	for (guint i = 0; i < run->blocks->len; i++) {
		const struct log_block *head =
			&g_array_index(run->blocks, struct placed_block, i).head;

		if (!thread || thread->number != head->thread) {
			g_array_set_size(run->threads, run->threads->len + 1);
			thread = &g_array_index(run->threads, struct log_thread,
						run->threads->len - 1);
			*thread = (struct log_thread){ head->thread, head->pid, head->tid,
						       .first_block = i };
			thread->name = g_hash_table_lookup(run->thread_names,
							   GUINT_TO_POINTER(head->thread));
		}
		thread->block_count++;
		*(head->flags & BLOCK_GAP ? &thread->lost : &thread->calls) += head->calls;
		thread->end = head->flags & BLOCK_ENDED	  ? THREAD_ENDED :
			      head->flags & BLOCK_RUNNING ? THREAD_RUNNING :
							    THREAD_CUT_OFF;
	}
}

struct log_run *log_run_open(const struct folder *top, const char *stem, guint number)
{
	g_autofree char *name = g_strconcat(stem, LOG_SUFFIX, NULL);
	g_autofree char *names_file = g_strconcat(stem, LOG_NAMES_SUFFIX, NULL);
	g_autoptr(Folder) raw = folder_open(top, RECORD_DIRECTORY, NULL);
	struct log_run *run = g_new0(struct log_run, 1);
	g_autoptr(Folder) logs = folder_open(top, LOGS_DIRECTORY, &run->damage);
	g_autoptr(Stream) stream = lock_stream(run, raw, stem);

	run->number = number;
	run->path = g_build_filename(top->path, LOGS_DIRECTORY, name, NULL);
	run->threads = g_array_new(false, false, sizeof(struct log_thread));
	run->blocks = g_array_new(false, false, sizeof(struct placed_block));
	run->thread_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	run->stored_fd = run->copy_fd = -1;
	index_stored(run, logs ? logs : top, name, stream);
	if (stream)
		index_copy(run, stream);
	log_names_read(&run->names, logs ? logs : top, names_file, first_damage(run));
	if (logs)
		log_death_read(&run->death, logs, stem, first_damage(run));
	list_threads(run);
	return run;
}

void log_run_free(struct log_run *run)
{
	g_free(run->counts);
	descriptor_close(run->stored_fd);
	descriptor_close(run->copy_fd);
	g_clear_error(&run->damage);
	g_array_unref(run->blocks);
	g_array_unref(run->threads);
	g_hash_table_unref(run->thread_names);
	log_names_clear(&run->names);
	g_free(run->path);
	g_free(run);
}

bool log_read_part(struct log_run *run, const struct placed_block *block, enum block_part part,
		   GString *out)
{
	size_t size = block->head.sizes[part];
	g_autofree char *bytes = g_malloc(size + 1);

	if (pread(block->fd, bytes, size, block->offset + (off_t)parts_size(&block->head, part)) ==
		    (ssize_t)size &&
	    log_checksum(bytes, size) == block->head.checksums[part] &&
	    log_expand(bytes, size, LOG_MAX_PART_BYTES, out))
		return true;
	log_run_set_damaged(run, block);
	return false;
}
