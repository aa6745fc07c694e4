/* SPDX-License-Identifier: MIT */
/* Creates the run's raw record. */
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "record/record.h"
#include "record/run-file.h"
#include "sys/process.h"
#include "sys/seccomp.h"
#include "sys/settings.h"

#define MAX_BYTES (sizeof(void *) == 4 ? RECORD_MAX_BYTES / 4 : RECORD_MAX_BYTES)
#define FIRST_BYTES ((size_t)RECORD_FIRST_UNIT * RECORD_UNIT)
#define MIN_BYTES (48 << 10)

struct record record;

static int map_file(struct run_file *file, size_t headroom)
{
	bool is_fixed = process_is_sandboxed();
	enum record_loss cause;
	size_t size = run_file_fit_limits(is_fixed && headroom < MAX_BYTES / 4 ? headroom :
					  is_fixed			       ? MAX_BYTES / 4 :
										 MAX_BYTES,
					  &cause);
	int err =
		size < MIN_BYTES ? run_file_errno(cause) : run_file_begin(file, size, FIRST_BYTES);

	if (!err)
		err = area_map(&record.area, file->fd, 0, size);
	if (err)
		return err;
	record.header = area_at(&record.area, 0, FIRST_BYTES);
	record.run = (struct run *)(record.header + 1);
	record.capacity = (uint32_t)(size / RECORD_UNIT);
	record.capacity_cause = is_fixed && cause == LOSS_RECORD_FULL ? LOSS_SANDBOX : cause;
	record.run->backed = is_fixed ? record.capacity : 0;
	return 0;
}

static size_t read_start(const char *path, char *bytes, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got;

	if (fd < 0)
		return 0;
	got = read(fd, bytes, size);
	close(fd);
	return got > 0 ? (size_t)got : 0;
}

static uint64_t read_work(void)
{
	static char arguments[RECORD_WORK_BYTES];
	size_t size = read_start("/proc/self/cmdline", arguments, sizeof(arguments));

	return size ? record_work(arguments, size) : 0;
}

/* The magic comes last, since a sandbox's file is in the tool's sight from the start. */
static void fill_header(struct timespec now, uint32_t pid)
{
	struct record_header *header = record.header;

	memcpy(header->strategy, settings.strategy, sizeof(header->strategy));
	header->version = RECORD_VERSION;
	header->interval_ms = settings.interval_ms;
	header->id = record.id;
	header->work = read_work();
	header->start_ms = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
	header->pid = pid;
	header->pid_namespace = process_pid_namespace();
	header->unlocked = process_is_sandboxed();
	header->awaited = !process_is_sandboxed();
	header->used = RECORD_FIRST_UNIT;
	record.run->cell.units = RECORD_FIRST_UNIT - record_unit_of(record.run);
	full_barrier();
	memcpy(header->magic, RECORD_MAGIC, sizeof(header->magic));
}

/* Containers that start together have the same process IDs. */
static uint64_t new_id(struct timespec now, uint32_t pid)
{
	char uuid[36];
	size_t size = read_start("/proc/sys/kernel/random/uuid", uuid, sizeof(uuid));

	return record_hash(record_mix(record_mix((uint64_t)now.tv_sec, pid), (uint64_t)now.tv_nsec),
			   uuid, size);
}

static int create_in(int directory, size_t headroom)
{
	struct run_file file = { .directory = directory, .fd = -1, .suffix = RECORD_SUFFIX };
	uint32_t pid = process_is_sandboxed() ? seccomp_read_pid() : (uint32_t)getpid();
	struct timespec now;
	int err;

	clock_gettime(CLOCK_REALTIME, &now);
	record.id = file.id = new_id(now, pid);
	err = map_file(&file, headroom);
	if (!err)
		fill_header(now, pid);
	err = run_file_end(&file, err);
	if (err) {
		area_unmap(&record.area);
		run_file_mark_lost(record.id);
		return err;
	}
	/* Only now, since a recorder that has just left has looked at all that it could see. */
	if (!process_is_sandboxed() && !run_file_has_recorder(directory))
		store(&record.header->awaited, false);
	return 0;
}

int record_create(size_t headroom)
{
	return run_file_in_directory(create_in, headroom);
}
