/* SPDX-License-Identifier: MIT */
#include "count/log/pool.h"

#include <string.h>
#include <sys/mman.h>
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

/* A longer backlog leaves the program's resident set, and makes it wait for `record`. */
#define RESIDENT_CHUNKS ((16 << 20) / CHUNK_BYTES)
#define WAIT_STEP_NS 500000
#define PATIENCE_S 2

struct pool pool;
static uint32_t highest_mapped;

static uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

/* The counts and the program's own files come first, so the log never asks for the whole disk. */
static uint32_t choose_capacity(int directory, size_t fixed_bytes, enum record_loss *cause)
{
	uint64_t wanted = pool.is_all_backed ? fixed_bytes : settings.log_limit + RESERVE_BYTES,
		 size;
	struct statvfs disk;

	size = run_file_fit_limits(sizeof(void *) == 4 ? least(wanted, MAX_BYTES_32) : wanted,
				   cause);
	if (!process_is_sandboxed() && !fstatvfs(directory, &disk) && disk.f_blocks &&
	    (uint64_t)disk.f_bavail * disk.f_frsize / DISK_SHARE < size) {
		size = (uint64_t)disk.f_bavail * disk.f_frsize / DISK_SHARE;
		*cause = LOSS_DISK_FULL;
	}
	size -= least(size, sizeof(struct stream_header) + CHUNK_BYTES);
	return (uint32_t)(size / (CHUNK_BYTES + sizeof(struct chunk)));
}

static uint32_t gap_reserve(void)
{
	return pool.capacity / 16 + 1;
}

static void fill_header(void)
{
	struct stream_header *header = pool.header;

	memcpy(header->magic, STREAM_MAGIC, sizeof(header->magic));
	header->version = STREAM_VERSION;
	header->timed = pool.timed;
	header->id = record.id;
	header->start_ms = record.header->start_ms;
	header->stalled_at = UINT64_MAX;
	header->capacity = pool.capacity;
	header->drained = pool.has_recorder;
	header->limit = (uint32_t)least(settings.log_limit / CHUNK_BYTES,
					pool.capacity - 2 * gap_reserve());
	if (pool.timed)
		ticks_start();
}

static int map_file(struct run_file *file)
{
	size_t slots = (size_t)stream_slots_offset(pool.capacity, 1);
	size_t size = (size_t)stream_slots_offset(pool.capacity, pool.capacity + 1);
	int err = run_file_begin(file, size, sizeof(struct stream_header));

	/* A cursor stops at the first word that is no blank, and others can write blanks. */
	pool.slots.is_fenced = true;
	if (!err)
		err = area_map(&pool.heads, file->fd, 0, slots);
	return err ? err : area_map(&pool.slots, file->fd, slots, size - slots);
}

static int create_in(int directory, size_t fixed_bytes)
{
	struct run_file file = { directory, -1, record.id, STREAM_SUFFIX };
	enum record_loss cause;
	int err;

	pool.is_all_backed = process_is_sandboxed();
	pool.capacity = choose_capacity(directory, fixed_bytes, &cause);
	pool.timed = settings.log == LOG_TIMED;
	pool.has_recorder = !process_is_sandboxed() && run_file_has_recorder(directory);
	err = pool.capacity < MIN_CHUNKS ? run_file_errno(cause) : map_file(&file);
	if (!err) {
		pool.header = area_at(&pool.heads, 0, sizeof(*pool.header));
		fill_header();
	}
	err = run_file_end(&file, err);
	if (err) {
		pool.header = NULL;
		area_unmap(&pool.heads);
		area_unmap(&pool.slots);
	}
	return err;
}

int pool_create(size_t fixed_bytes)
{
	return run_file_in_directory(create_in, fixed_bytes);
}

uint32_t pool_check(uint32_t number)
{
	if (!number || number > pool.capacity || !chunk_at(number) || !chunk_words(number))
		return 0;
	raise_to(&highest_mapped, number);
	return number;
}

uint32_t pool_check_mapped(uint32_t number)
{
	return number <= load(&highest_mapped) ? number : 0;
}

void pool_free(uint32_t number)
{
	stream_free_chunk(pool.header, chunk_at(number), number);
}

static bool back(uint32_t number, uint32_t count)
{
	for (; count--; number++) {
		if (!pool_check(number))
			return false;
		if (!pool.is_all_backed &&
		    (process_is_sandboxed() ||
		     !run_file_back(chunk_at(number), sizeof(struct chunk)) ||
		     !run_file_back(chunk_words(number), CHUNK_BYTES)))
			return false;
		chunk_at(number)->backed = true;
	}
	return true;
}

uint32_t pool_take_row(uint32_t count)
{
	for (;;) {
		uint32_t used = load(&pool.header->used);

		if ((uint64_t)used + count > pool.capacity || !back(used + 1, count))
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
		number = pool_check((uint32_t)old);
	} while (number && !compare_swap(&pool.header->free, old,
					 ((old >> 32) + 1) << 32 | load(&chunk_at(number)->next)));
	if (!number || chunk_at(number)->backed || back(number, 1))
		return number;
	pool_free(number);
	return 0;
}

static bool recorder_is_working(void)
{
	return pool.has_recorder && load(&pool.header->drained) &&
	       load(&pool.header->stored_bytes) != load(&pool.header->stalled_at);
}

/* Several threads may have waited for the recorder to free one chunk. None of them should lose. */
uint32_t pool_take(bool needed)
{
	uint32_t number = take_free();

	needed |= recorder_is_working();
	if (!number && load(&pool.header->used) <
			       (needed ? pool.capacity - gap_reserve() : load(&pool.header->limit)))
		number = pool_take_row(1);
	return number;
}

void pool_keep_spare(size_t bytes)
{
	for (uint32_t number;
	     load(&pool.header->used) < least(bytes / CHUNK_BYTES, pool.header->limit) &&
	     (number = pool_take_row(1));)
		pool_free(number);
	pool_check(load(&pool.header->used)); /* maps what other processes have added */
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
			deadline = clock_read_ns() + PATIENCE_S * NS_PER_SECOND;
		}
		if (clock_read_ns() >= deadline)
			store(&pool.header->stalled_at, seen);
		else
			syscall(SYS_nanosleep, step, NULL); /* libc's is a cancellation point */
	}
}
