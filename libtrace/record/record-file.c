/* SPDX-License-Identifier: MIT */
/* Creates the run's raw record. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "record/record.h"
#include "record/run-file.h"
#include "sys/settings.h"

#define MAX_BYTES (sizeof(void *) == 4 ? RECORD_MAX_BYTES / 4 : RECORD_MAX_BYTES)
#define FIRST_BYTES (sizeof(struct record_header) + sizeof(struct run))
#define MIN_BYTES (48 << 10)
#define MIN_SHRUNK_BYTES (2 << 20)

struct record record;

static int map_file(struct run_file *file)
{
	enum record_loss cause;
	int err;

	file->size = run_file_fit_limits(MAX_BYTES, &cause);
	err = file->size < MIN_BYTES ? run_file_errno(cause) : run_file_begin(file, FIRST_BYTES);
	if (err)
		return err;
	record.header = file->start;
	record.mapped_bytes = file->size;
	record.run = (struct run *)(record.header + 1);
	record.run->capacity = (uint32_t)(file->size / RECORD_UNIT);
	record.run->capacity_cause = cause;
	return 0;
}

static uint64_t read_work(void)
{
	int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
	char arguments[RECORD_WORK_BYTES];
	ssize_t size;

	if (fd < 0)
		return 0;
	size = read(fd, arguments, sizeof(arguments));
	close(fd);
	return size > 0 ? record_work(arguments, (uint64_t)size) : 0;
}

static void fill_header(uint64_t id, struct timespec now)
{
	struct record_header *header = record.header;

	memcpy(header->magic, RECORD_MAGIC, sizeof(header->magic));
	memcpy(header->strategy, settings.strategy, sizeof(header->strategy));
	header->version = RECORD_VERSION;
	header->interval_ms = settings.interval_ms;
	header->id = id;
	header->work = read_work();
	header->start_ms = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;

	record.run->cell.units = (sizeof(struct run) + RECORD_UNIT - 1) / RECORD_UNIT;
	header->used = record_unit_of(record.run) + record.run->cell.units;
}

static uint64_t new_id(struct timespec now)
{
	uint64_t id = 0;

	if (getrandom(&id, sizeof(id), GRND_NONBLOCK) == sizeof(id))
		return id;
	return record_mix(record_mix((uint64_t)now.tv_sec, (uint64_t)getpid()),
			  (uint64_t)now.tv_nsec);
}

static int create_in(int directory, int (*prepare)(void))
{
	struct run_file file = { .directory = directory };
	struct timespec now;
	int err;

	clock_gettime(CLOCK_REALTIME, &now);
	file.id = new_id(now);
	err = map_file(&file);
	if (!err) {
		fill_header(file.id, now);
		err = prepare();
	}
	if (err)
		run_file_abandon(&file);
	else
		err = run_file_publish(&file, RECORD_SUFFIX);
	if (err)
		run_file_mark_lost(&file);
	return err;
}

/* prepare() runs before the tool can see the record, which is given up if it fails. */
int record_create(int (*prepare)(void))
{
	int directory = run_file_open_directory(true);
	int err;

	if (directory < 0)
		return directory;
	err = create_in(directory, prepare);
	close(directory);
	return err;
}

/* Our forks' cells must stay within our reach, so the whole run makes do with less. */
void record_fit_address_space(void)
{
	struct run *run = record.run;
	size_t size = run_file_fit_address_space(record.mapped_bytes);
	/* Past all that is backed, which covers any cell that is being allocated just now. */
	size_t least = (2 * (size_t)load(&run->backed) * RECORD_UNIT + MIN_SHRUNK_BYTES) &
		       -(size_t)getpagesize();
	uint32_t old;

	size = size > least ? size : least;
	if (size >= record.mapped_bytes)
		return;
	while ((old = load(&run->capacity)) > size / RECORD_UNIT)
		if (compare_swap(&run->capacity, old, (uint32_t)(size / RECORD_UNIT)))
			store(&run->capacity_cause, LOSS_ADDRESS_SPACE_LIMIT);
	munmap((char *)record.header + size, record.mapped_bytes - size);
	record.mapped_bytes = size;
}
