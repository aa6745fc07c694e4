/* SPDX-License-Identifier: MIT */
#include "count/log/pool.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "count/clock.h"
#include "count/log/ticks.h"
#include "record/record.h"
#include "record/run-file.h"
#include "sys/process.h"
#include "sys/settings.h"

/* Past the limit there is room for the end of each thread, and for gaps. */
#define RESERVE_BYTES (256 << 20)
#define MAX_BYTES_32 (128 << 20)
#define MIN_CHUNKS 3
#define DISK_SHARE 4
#define MIN_SHRUNK_CHUNKS 128
#define SPARE_CHUNKS 1024

/* A longer backlog leaves the program's resident set, and makes it wait for `record`. */
#define RESIDENT_CHUNKS ((16 << 20) / CHUNK_BYTES)
#define WAIT_STEP_NS 500000
#define PATIENCE_S 2

struct pool pool;

static uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* The counts and the program's own files come first, so the log never asks for the whole disk. */
static uint32_t choose_capacity(int directory, enum record_loss *cause)
{
	uint64_t wanted = settings.log_limit + RESERVE_BYTES, size;
	struct statvfs disk;

	size = run_file_fit_limits(sizeof(void *) == 4 ? least(wanted, MAX_BYTES_32) : wanted,
				   cause);
	if (!fstatvfs(directory, &disk) && disk.f_blocks &&
	    (uint64_t)disk.f_bavail * disk.f_frsize / DISK_SHARE < size) {
		size = (uint64_t)disk.f_bavail * disk.f_frsize / DISK_SHARE;
		*cause = LOSS_DISK_FULL;
	}
	size -= least(size, sizeof(struct stream_header) + CHUNK_BYTES);
	return (uint32_t)(size / (CHUNK_BYTES + sizeof(struct chunk)));
}

static uint32_t gap_reserve(void)
{
	return load(&pool.header->usable) / 16 + 1;
}

static void set_usable(uint32_t usable)
{
	store(&pool.header->usable, usable);
	store(&pool.header->limit,
	      (uint32_t)least(settings.log_limit / CHUNK_BYTES, usable - 2 * gap_reserve()));
}

static void fill_header(uint32_t capacity, int directory)
{
	struct stream_header *header = pool.header;

	memcpy(header->magic, STREAM_MAGIC, sizeof(header->magic));
	header->version = STREAM_VERSION;
	header->timed = pool.timed;
	header->id = record.header->id;
	header->start_ms = record.header->start_ms;
	header->stalled_at = UINT64_MAX;
	header->capacity = capacity;
	header->drained = run_file_has_recorder(directory);
	set_usable(capacity);
	if (pool.timed)
		ticks_start();
}

static int create_in(int directory)
{
	enum record_loss cause;
	uint32_t capacity = choose_capacity(directory, &cause);
	struct run_file file = { .directory = directory,
				 .id = record.header->id,
				 .size = (size_t)stream_slots_offset(capacity, capacity + 1) };
	int err = capacity < MIN_CHUNKS ? run_file_errno(cause) :
					  run_file_begin(&file, sizeof(struct stream_header));

	if (err)
		return err;
	pool = (struct pool){ file.start, (char *)file.start + stream_slots_offset(capacity, 1),
			      file.size, settings.log == LOG_TIMED };
	fill_header(capacity, directory);
	err = run_file_publish(&file, STREAM_SUFFIX);
	if (err)
		pool.header = NULL;
	return err;
}

int pool_create(void)
{
	int directory = run_file_open_directory(false);
	int err;

	if (directory < 0)
		return directory;
	err = create_in(directory);
	close(directory);
	return err;
}

/* Our forks' chunks must stay within our reach, so the whole run makes do with less. */
void pool_fit_address_space(void)
{
	uint32_t fitting = (uint32_t)(run_file_fit_address_space(pool.mapped_bytes) / CHUNK_BYTES);
	/* Past any chunk that is being taken just now. */
	uint32_t needed = 2 * load(&pool.header->used) + MIN_SHRUNK_CHUNKS;
	uint32_t usable = fitting > needed ? fitting : needed;
	size_t size = (stream_slots_offset(pool.header->capacity, usable + 1) + MAX_PAGE_SIZE - 1) &
		      -(size_t)MAX_PAGE_SIZE;

	if (size >= pool.mapped_bytes)
		return;
	if (usable < load(&pool.header->usable))
		set_usable(usable);
	munmap((char *)pool.header + size, pool.mapped_bytes - size);
	pool.mapped_bytes = size;
}

static bool back(uint32_t number, uint32_t count)
{
	if (process_is_sandboxed() ||
	    !run_file_back(chunk_words(number), (size_t)count * CHUNK_BYTES))
		return false;
	for (uint32_t i = 0; i < count; i++)
		chunk_at(number + i)->backed = true;
	return true;
}

uint32_t pool_take_row(uint32_t count)
{
	for (;;) {
		uint32_t used = load(&pool.header->used);

		if (process_is_sandboxed() || used + count > load(&pool.header->usable) ||
		    !run_file_back(chunk_at(used + 1), count * sizeof(struct chunk)) ||
		    !back(used + 1, count))
			return 0;
		if (compare_swap(&pool.header->used, used, used + count))
			return used + 1;
	}
}

static uint32_t take_free(void)
{
	uint64_t old;
	uint32_t number;

	do {
		old = load(&pool.header->free);
		number = (uint32_t)old;
	} while (number && !compare_swap(&pool.header->free, old,
					 ((old >> 32) + 1) << 32 | load(&chunk_at(number)->next)));
	if (!number || chunk_at(number)->backed || back(number, 1))
		return number;
	stream_free_chunk(pool.header, number);
	return 0;
}

static bool recorder_is_working(void)
{
	return load(&pool.header->drained) &&
	       load(&pool.header->stored_bytes) != load(&pool.header->stalled_at);
}

/* Several threads may have waited for the recorder to free one chunk. None of them should lose. */
uint32_t pool_take(bool needed)
{
	uint32_t number = take_free();

	needed |= recorder_is_working();
	if (!number &&
	    load(&pool.header->used) < (needed ? load(&pool.header->usable) - gap_reserve() :
						 load(&pool.header->limit)))
		number = pool_take_row(1);
	return number;
}

void pool_keep_spare(void)
{
	for (uint32_t number; load(&pool.header->used) < least(SPARE_CHUNKS, pool.header->limit) &&
			      (number = pool_take_row(1));)
		stream_free_chunk(pool.header, number);
}

void pool_seal(uint32_t number)
{
	struct chunk *chunk = chunk_at(number);

	if (fetch_add(&pool.header->backlog, 1) >= RESIDENT_CHUNKS && !process_is_sandboxed())
		madvise(chunk_words(number), CHUNK_BYTES, MADV_DONTNEED);
	store(&chunk->tag, CHUNK_RETAG(chunk->tag, CHUNK_FULL)); /* pairs with the tool's swap */
}

static bool recorder_is_behind(void)
{
	struct stream_header *header = pool.header;
	uint32_t backlog = load(&header->backlog);

	return recorder_is_working() &&
	       (backlog >= RESIDENT_CHUNKS || (backlog && !(uint32_t)load(&header->free) &&
					       load(&header->used) >= load(&header->limit)));
}

void pool_await_recorder(void)
{
	static const long step[2] = { 0, WAIT_STEP_NS };
	uint64_t seen = UINT64_MAX, deadline = 0;

	while (recorder_is_behind() && !process_is_sandboxed()) {
		if (seen != load(&pool.header->stored_bytes)) {
			seen = load(&pool.header->stored_bytes);
			deadline = clock_read_stamp() + clock_stamp(PATIENCE_S, 0);
		}
		if (clock_read_stamp() >= deadline)
			store(&pool.header->stalled_at, seen);
		else
			syscall(SYS_nanosleep, step, NULL); /* libc's is a cancellation point */
	}
}
