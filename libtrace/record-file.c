/* SPDX-License-Identifier: MIT */
/*
 * Creates the run's raw record.
 *
 * It is one sparse file, sized once and mapped shared, and its descriptor is
 * closed at once. So counting needs no descriptor, path or privilege later on,
 * and the counts outlast any death. A shared flock lives as long as the last
 * mapping does, which is how the tool tells a live record from a dead one.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "aside.h"
#include "process.h"
#include "record.h"
#include "settings.h"

#define MAX_BYTES (sizeof(void *) == 4 ? RECORD_MAX_BYTES / 4 : RECORD_MAX_BYTES)
#define FIRST_BYTES (sizeof(struct record_header) + sizeof(struct run))
#define MIN_BYTES (48 << 10)
#define ADDRESS_SPACE_SHARE 16
#define MIN_SHRUNK_BYTES (2 << 20)

struct file_name {
	char text[32];
};

struct record record;

static struct file_name name_of(uint64_t id, const char *suffix)
{
	struct file_name name;

	snprintf(name.text, sizeof(name.text), "%016" PRIx64 "%s", id, suffix);
	return name;
}

static int open_directory(bool create)
{
	int data, raw;

	if (!*settings.directory)
		return -ENAMETOOLONG;
	if (create && mkdir(settings.directory, 0777) && errno != EEXIST)
		return -errno;
	data = open(settings.directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (data < 0)
		return -errno;
	if (create && mkdirat(data, RECORD_DIRECTORY, 0777) && errno != EEXIST)
		raw = -errno;
	else
		raw = (int)checked(openat(data, RECORD_DIRECTORY,
					  O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
	close(data);
	return raw;
}

int record_open_directory(void)
{
	return open_directory(false);
}

bool record_is_in_directory(int directory)
{
	struct stat status;

	return !fstatat(directory, name_of(record.header->id, RECORD_SUFFIX).text, &status,
			AT_SYMLINK_NOFOLLOW);
}

static size_t fit_limit(size_t size, int resource, rlim_t share)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) || limit.rlim_cur / share >= size)
		return size;
	return (size_t)(limit.rlim_cur / share) & -(size_t)getpagesize();
}

/* Growing a file past RLIMIT_FSIZE raises SIGXFSZ, and the address space is the program's. */
static size_t choose_size(enum record_loss *cause)
{
	size_t for_file = fit_limit(MAX_BYTES, RLIMIT_FSIZE, 1);
	size_t size = fit_limit(for_file, RLIMIT_AS, ADDRESS_SPACE_SHARE);

	*cause = size < for_file  ? LOSS_ADDRESS_SPACE_LIMIT :
		 size < MAX_BYTES ? LOSS_FILE_SIZE_LIMIT :
				    LOSS_RECORD_FULL;
	return size;
}

static int map_file(int fd)
{
	static char zeros[FIRST_BYTES]; /* not const, or it would take space in the library */
	enum record_loss cause;
	size_t size = choose_size(&cause);
	ssize_t written;
	void *start;

	if (size < MIN_BYTES)
		return cause == LOSS_FILE_SIZE_LIMIT ? -EFBIG : -ENOMEM;
	if (flock(fd, LOCK_SH) || ftruncate(fd, (off_t)size))
		return -errno;
	written = pwrite(fd, zeros, sizeof(zeros), 0);
	if (written != sizeof(zeros))
		return written < 0 ? -errno : -ENOSPC;
	start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (start == MAP_FAILED)
		return -errno;
	madvise(start, size, MADV_DONTDUMP);
	madvise(start, size, MADV_RANDOM); /* there is nothing to read ahead but holes */
	record.header = start;
	record.mapped_bytes = size;
	record.run = (struct run *)(record.header + 1);
	record.run->capacity = (uint32_t)(size / RECORD_UNIT);
	record.run->capacity_cause = cause;
	return 0;
}

static void fill_header(uint64_t id, struct timespec now)
{
	struct record_header *header = record.header;

	memcpy(header->magic, RECORD_MAGIC, sizeof(header->magic));
	memcpy(header->strategy, settings.strategy, sizeof(header->strategy));
	header->version = RECORD_VERSION;
	header->interval_ms = settings.interval_ms;
	header->id = id;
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
	struct timespec now;
	struct file_name name;
	uint64_t id;
	int fd, err;

	clock_gettime(CLOCK_REALTIME, &now);
	id = new_id(now);
	name = name_of(id, RECORD_SUFFIX_NEW);
	/* It holds our pointers, so nobody else may read or write it. */
	fd = openat(directory, name.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0)
		return -errno;
	err = map_file(fd);
	if (!err) {
		fill_header(id, now);
		err = prepare();
	}
	if (!err && renameat(directory, name.text, directory, name_of(id, RECORD_SUFFIX).text))
		err = -errno;
	if (err) {
		if (record.header)
			munmap(record.header, record.mapped_bytes);
		if (ftruncate(fd, 0) ||
		    renameat(directory, name.text, directory, name_of(id, RECORD_SUFFIX_LOST).text))
			unlinkat(directory, name.text, 0);
	}
	close(fd);
	return err;
}

/* prepare() runs before the tool can see the record, which is given up if it fails. */
int record_create(int (*prepare)(void))
{
	int directory = open_directory(true);
	int err;

	if (directory < 0)
		return directory;
	err = create_in(directory, prepare);
	close(directory);
	return err;
}

/* Our forks' cells must stay within our reach, so the whole run makes do with less. */
static void shrink(void *unused)
{
	struct run *run = record.run;
	size_t size = fit_limit(record.mapped_bytes, RLIMIT_AS, ADDRESS_SPACE_SHARE);
	/* Past all that is backed, which covers any cell that is being allocated just now. */
	size_t least = (2 * (size_t)load(&run->backed) * RECORD_UNIT + MIN_SHRUNK_BYTES) &
		       -(size_t)getpagesize();
	uint32_t old;

	(void)unused;
	size = size > least ? size : least;
	if (size >= record.mapped_bytes)
		return;
	while ((old = load(&run->capacity)) > size / RECORD_UNIT)
		if (compare_swap(&run->capacity, old, (uint32_t)(size / RECORD_UNIT)))
			store(&run->capacity_cause, LOSS_ADDRESS_SPACE_LIMIT);
	munmap((char *)record.header + size, record.mapped_bytes - size);
	record.mapped_bytes = size;
}

void record_fit_address_space(void)
{
	KEEP_ERRNO;

	if (!process_is_sandboxed())
		aside_run(shrink, NULL);
}
