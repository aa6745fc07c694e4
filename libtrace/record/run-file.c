/* SPDX-License-Identifier: MIT */
#include "record/run-file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/area.h"
#include "sys/process.h"
#include "sys/settings.h"

#define ZEROS_BYTES (32 << 10)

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

	create &= !process_is_sandboxed();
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

int run_file_in_directory(int (*create)(int directory, size_t size), size_t size)
{
	int directory = run_file_open_directory(true);
	int err;

	if (directory == -ENOENT && process_is_sandboxed())
		return create(AT_FDCWD, size);
	if (directory < 0)
		return directory;
	err = create(directory, size);
	close(directory);
	return err;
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

/* Growing a file past RLIMIT_FSIZE raises SIGXFSZ, and the address space is the program's. */
size_t run_file_fit_limits(uint64_t size, enum record_loss *cause)
{
	struct rlimit limit;
	size_t for_file = getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur >= size ?
				  (size_t)size :
				  (size_t)limit.rlim_cur & -(size_t)getpagesize();
	size_t for_both = area_fit_address_space(for_file);

	*cause = for_both < for_file ? LOSS_ADDRESS_SPACE_LIMIT :
		 for_both < size     ? LOSS_FILE_SIZE_LIMIT :
				       LOSS_RECORD_FULL;
	return for_both;
}

static int create_file(int directory, const char *name)
{
	/* It holds the program's addresses, so nobody else may read it. */
	return (int)checked(openat(directory, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
}

static int create_beside_directory(struct file_name name)
{
	static char path[PATH_MAX + sizeof(name.text)];
	int length = (int)strlen(settings.directory);

	while (length > 1 && settings.directory[length - 1] == '/')
		length--;
	snprintf(path, sizeof(path), "%.*s.%s", length, settings.directory, name.text);
	return create_file(AT_FDCWD, path);
}

static int write_zeros(int fd, size_t size)
{
	static char zeros[ZEROS_BYTES]; /* not const, or it would take space in the library */

	while (size) {
		long written = checked(
			syscall(SYS_write, fd, zeros, size < sizeof(zeros) ? size : sizeof(zeros)));

		if (written <= 0)
			return written ? (int)written : -ENOSPC;
		size -= (size_t)written;
	}
	return 0;
}

int run_file_begin(struct run_file *file, size_t size, size_t backed)
{
	struct file_name name =
		name_of(file->id, process_is_sandboxed() ? file->suffix : RECORD_SUFFIX_NEW);

	file->fd = file->directory == AT_FDCWD ? create_beside_directory(name) :
						 create_file(file->directory, name.text);
	if (file->fd < 0)
		return file->fd;
	if (process_is_sandboxed())
		return write_zeros(file->fd, size);
	if (flock(file->fd, LOCK_SH) || ftruncate(file->fd, (off_t)size))
		return -errno;
	return write_zeros(file->fd, backed);
}

int run_file_end(struct run_file *file, int err)
{
	struct file_name hidden = name_of(file->id, RECORD_SUFFIX_NEW);

	if (file->fd < 0)
		return err;
	close(file->fd);
	if (process_is_sandboxed())
		return err;
	if (!err)
		err = (int)checked(renameat(file->directory, hidden.text, file->directory,
					    name_of(file->id, file->suffix).text));
	if (err)
		unlinkat(file->directory, hidden.text, 0);
	return err;
}

bool run_file_mark_lost(uint64_t id)
{
	int directory = process_may_use_files() ? run_file_open_directory(false) : -1;
	int fd = directory < 0 ? -1 : create_file(directory, name_of(id, RECORD_SUFFIX_LOST).text);

	if (fd >= 0)
		close(fd);
	if (directory >= 0)
		close(directory);
	return fd >= 0 || fd == -EEXIST;
}

/* Kernels before 5.14 do not know this advice, and a filter may refuse it. */
bool run_file_back(const void *start, size_t size)
{
	uintptr_t page = (uintptr_t)start & -(uintptr_t)getpagesize();
	long err;

	do
		err = checked(
			madvise((void *)page, (uintptr_t)start + size - page, MADV_POPULATE_WRITE));
	while (err == -EINTR);
	return !err || err == -EINVAL || err == -EPERM || err == -ENOSYS;
}
