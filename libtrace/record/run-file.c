/* SPDX-License-Identifier: MIT */
#include "record/run-file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sys/settings.h"

#define ADDRESS_SPACE_SHARE 16
#define MAX_FIRST_BYTES (20 << 10)

struct file_name {
	char text[32];
};

static struct file_name name_of(uint64_t id, const char *suffix)
{
	struct file_name name;

	snprintf(name.text, sizeof(name.text), "%016" PRIx64 "%s", id, suffix);
	return name;
}

int run_file_open_directory(bool create)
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

bool run_file_exists(int directory, uint64_t id, const char *suffix)
{
	struct stat status;

	return !fstatat(directory, name_of(id, suffix).text, &status, AT_SYMLINK_NOFOLLOW);
}

/* It holds a read lock until just before it finishes. */
bool run_file_has_recorder(int directory)
{
	struct flock lock = { .l_type = F_WRLCK };

	return !fcntl(directory, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

static size_t fit_limit(size_t size, int resource, rlim_t share)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) || limit.rlim_cur / share >= size)
		return size;
	return (size_t)(limit.rlim_cur / share) & -(size_t)getpagesize();
}

size_t run_file_fit_address_space(size_t size)
{
	return fit_limit(size, RLIMIT_AS, ADDRESS_SPACE_SHARE);
}

/* Growing a file past RLIMIT_FSIZE raises SIGXFSZ, and the address space is the program's. */
size_t run_file_fit_limits(uint64_t size, enum record_loss *cause)
{
	size_t for_file = fit_limit((size_t)size, RLIMIT_FSIZE, 1);
	size_t for_both = run_file_fit_address_space(for_file);

	*cause = for_both < for_file ? LOSS_ADDRESS_SPACE_LIMIT :
		 for_both < size     ? LOSS_FILE_SIZE_LIMIT :
				       LOSS_RECORD_FULL;
	return for_both;
}

static int map(struct run_file *file, int fd, size_t backed)
{
	static char zeros[MAX_FIRST_BYTES]; /* not const, or it would take space in the library */
	ssize_t written;
	void *start;

	if (flock(fd, LOCK_SH) || ftruncate(fd, (off_t)file->size))
		return -errno;
	written = backed <= sizeof(zeros) ? pwrite(fd, zeros, backed, 0) : 0;
	if (written != (ssize_t)backed)
		return written < 0 ? -errno : -ENOSPC;
	start = mmap(NULL, file->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (start == MAP_FAILED)
		return -errno;
	madvise(start, file->size, MADV_DONTDUMP);
	madvise(start, file->size, MADV_RANDOM); /* there is nothing to read ahead but holes */
	file->start = start;
	return 0;
}

static int create(const struct run_file *file, const char *suffix)
{
	/* It may hold our pointers, so nobody else may read or write it. */
	return (int)checked(openat(file->directory, name_of(file->id, suffix).text,
				   O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
}

int run_file_begin(struct run_file *file, size_t backed)
{
	int fd = create(file, RECORD_SUFFIX_NEW), err;

	if (fd < 0)
		return fd;
	err = map(file, fd, backed);
	close(fd);
	if (err)
		run_file_abandon(file);
	return err;
}

int run_file_publish(struct run_file *file, const char *suffix)
{
	int err = (int)checked(renameat(file->directory, name_of(file->id, RECORD_SUFFIX_NEW).text,
					file->directory, name_of(file->id, suffix).text));

	if (err)
		run_file_abandon(file);
	return err;
}

void run_file_abandon(struct run_file *file)
{
	if (file->start)
		munmap(file->start, file->size);
	file->start = NULL;
	unlinkat(file->directory, name_of(file->id, RECORD_SUFFIX_NEW).text, 0);
}

void run_file_mark_lost(const struct run_file *file)
{
	int fd = create(file, RECORD_SUFFIX_LOST);

	if (fd >= 0)
		close(fd);
}

/* Kernels before 5.14 do not know this advice. */
bool run_file_back(const void *start, size_t size)
{
	uintptr_t page = (uintptr_t)start & -(uintptr_t)getpagesize();
	long err;

	do
		err = checked(
			madvise((void *)page, (uintptr_t)start + size - page, MADV_POPULATE_WRITE));
	while (err == -EINTR);
	return !err || err == -EINVAL;
}
