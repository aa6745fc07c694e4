/* SPDX-License-Identifier: MIT */
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/text.h"

#define READ_STEP (64 << 10)
#define LOCK_PATIENCE_S 120

void descriptor_close(descriptor fd)
{
	int saved_errno = errno;

	if (fd >= 0)
		close(fd);
	errno = saved_errno;
}

char *folder_path(const struct folder *folder, const char *name)
{
	return folder ? g_build_filename(folder->path, name, NULL) : g_strdup(name);
}

static int open_in(const struct folder *folder, const char *name, int flags, GError **error)
{
	int fd = folder ? openat(folder->fd, name, flags | O_CLOEXEC | O_NOFOLLOW, 0666) :
			  open(name, flags | O_CLOEXEC, 0666);
	int cause = errno;
	g_autofree char *path = fd < 0 ? folder_path(folder, name) : NULL;
	struct stat status;

	if (fd >= 0)
		return fd;
	if (folder && !fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) &&
	    S_ISLNK(status.st_mode)) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
			    "%s is a symbolic link, which hotorder does not follow there", path);
		return -1;
	}
	errno = cause;
	error_set_errno(error, "cannot open %s", path);
	return -1;
}

struct folder *folder_open(const struct folder *parent, const char *name, GError **error)
{
	int fd = open_in(parent, name, O_RDONLY | O_DIRECTORY, error);
	struct folder *folder;

	if (fd < 0)
		return NULL;
	folder = g_new(struct folder, 1);
	*folder = (struct folder){ fd, folder_path(parent, name) };
	return folder;
}

void folder_free(struct folder *folder)
{
	if (!folder)
		return;
	close(folder->fd);
	g_free(folder->path);
	g_free(folder);
}

bool folder_has(const struct folder *folder, const char *name)
{
	struct stat status;

	return !fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW);
}

GPtrArray *folder_list(const struct folder *folder, GError **error)
{
	struct dirent **entries;
	int count = scandirat(folder->fd, ".", &entries, NULL, alphasort);
	GPtrArray *names;

	if (count < 0) {
		error_set_errno(error, "cannot list %s", folder->path);
		return NULL;
	}
	names = g_ptr_array_new_with_free_func(g_free);
	for (int i = 0; i < count; i++) {
		if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
			g_ptr_array_add(names, g_strdup(entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return names;
}

int file_open(const struct folder *folder, const char *name, GError **error)
{
	return file_open_with(folder, name, O_RDONLY, error);
}

static bool check_regular(int fd, const struct folder *folder, const char *name, GError **error)
{
	g_autofree char *path = NULL;
	struct stat status;

	if (!fstat(fd, &status) && S_ISREG(status.st_mode))
		return true;
	path = folder_path(folder, name);
	return fail(error, "%s is not a regular file", path);
}

/*
 * A path may come from a raw record, and a mere open can start a device or wake a pipe's
 * writer. So we look first, and then open the very file that we saw, if /proc lets us.
 */
static int open_if_regular(const char *path, int flags, GError **error)
{
	g_auto(descriptor) seen = open_in(NULL, path, O_PATH, error);
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", seen);
	int fd;

	if (seen < 0 || !check_regular(seen, NULL, path, error))
		return -1;
	fd = open(link, flags | O_CLOEXEC);
	if (fd < 0 && errno == ENOENT)
		return open_in(NULL, path, flags, error);
	if (fd < 0)
		error_set_errno(error, "cannot open %s", path);
	return fd;
}

int file_open_with(const struct folder *folder, const char *name, int flags, GError **error)
{
	int all_flags = flags | O_NONBLOCK | O_NOCTTY;
	int fd = folder || flags & O_CREAT ? open_in(folder, name, all_flags, error) :
					     open_if_regular(name, all_flags, error);

	if (fd < 0 || check_regular(fd, folder, name, error))
		return fd;
	close(fd);
	return -1;
}

int file_try_lock(int fd)
{
	return flock(fd, LOCK_EX | LOCK_NB);
}

/* A holder that is stopped must not keep a program from exiting for ever. */
bool file_await_lock(int fd, const char *path, int (*try_lock)(int fd), GError **error)
{
	gint64 deadline = g_get_monotonic_time() + (gint64)LOCK_PATIENCE_S * G_USEC_PER_SEC;

	for (gulong pause_us = 200; try_lock(fd); pause_us = MIN(2 * pause_us, 50000)) {
		if (errno != EWOULDBLOCK)
			return fail_errno(error, "cannot lock %s", path);
		if (g_get_monotonic_time() > deadline)
			return fail(error, "another hotorder has kept %s locked for %d s", path,
				    LOCK_PATIENCE_S);
		g_usleep((gulong)g_random_int_range((gint32)pause_us / 2, (gint32)pause_us));
	}
	return true;
}

bool descriptor_read(int fd, const char *path, size_t limit, GString *content, GError **error)
{
	struct stat status;
	size_t step = fstat(fd, &status) ? 0 : (size_t)status.st_size;

	while (step <= limit && content->len <= limit) {
		size_t length = content->len;
		ssize_t got;

		g_string_set_size(content, length + step + 1);
		got = read(fd, content->str + length, step + 1);
		if (got < 0)
			return fail_errno(error, "cannot read %s", path);
		g_string_set_size(content, length + (size_t)got);
		if (!got)
			return true;
		step = MIN(READ_STEP, limit);
	}
	return fail(error, "%s is larger than the limit of %s", path, COUNTED(limit, "byte"));
}

GString *file_read(const struct folder *folder, const char *name, size_t limit, GError **error)
{
	g_auto(descriptor) fd =
		folder ? file_open(folder, name, error) : open_in(NULL, name, O_RDONLY, error);
	g_autofree char *path = folder_path(folder, name);
	g_autoptr(GString) content = g_string_new(NULL);

	return fd >= 0 && descriptor_read(fd, path, limit, content, error) ?
		       g_steal_pointer(&content) :
		       NULL;
}

bool file_starts_with(const struct folder *folder, const char *name, const char *prefix)
{
	g_auto(descriptor) fd = file_open(folder, name, NULL);
	char start[128] = "";

	if (fd < 0 || read(fd, start, sizeof(start) - 1) < 0)
		return false;
	return g_str_has_prefix(text_after_mark(start), prefix);
}

bool descriptor_write(int fd, const GString *content)
{
	for (size_t done = 0; done < content->len;) {
		ssize_t written = write(fd, content->str + done, content->len - done);

		if (written < 0)
			return false;
		done += (size_t)written;
	}
	return true;
}

void descriptor_inherit_access(int fd, const struct stat *old)
{
	mode_t mode = old->st_mode & ACCESSPERMS;

	/* What the old group was allowed is not for ours. */
	if (fchown(fd, old->st_uid, old->st_gid) && fchown(fd, (uid_t)-1, old->st_gid))
		mode = (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3;
	fchmod(fd, mode);
}

bool file_has_content(const struct folder *folder, const char *name, const GString *content)
{
	g_autoptr(GString) old = file_read(folder, name, content->len, NULL);

	return old && g_string_equal(old, content);
}

bool file_replace(const struct folder *folder, const char *name, const GString *content,
		  GError **error)
{
	g_autofree char *temporary = g_strdup_printf(TEMPORARY_PREFIX "%08x", g_random_int());
	g_autofree char *path = folder_path(folder, name);
	struct stat old;
	bool written;
	int fd;

	if (file_has_content(folder, name, content))
		return true;
	fd = openat(folder->fd, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return fail_errno(error, "cannot write %s", path);
	if (!fstatat(folder->fd, name, &old, AT_SYMLINK_NOFOLLOW) && S_ISREG(old.st_mode))
		descriptor_inherit_access(fd, &old);
	written = descriptor_write(fd, content);
	if (!close(fd) && written && !renameat(folder->fd, temporary, folder->fd, name))
		return true;
	error_set_errno(error, "cannot write %s", path);
	unlinkat(folder->fd, temporary, 0);
	return false;
}

static bool is_same(const char *path, const char *other, mode_t type)
{
	struct stat a, b;

	return path && other && !stat(path, &a) && !stat(other, &b) &&
	       (a.st_mode & S_IFMT) == type && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_is_same(const char *path, const char *other)
{
	return is_same(path, other, S_IFREG);
}

bool directory_is_same(const char *path, const char *other)
{
	return is_same(path, other, S_IFDIR);
}

bool path_is_within(const char *path, const char *directory)
{
	g_autofree char *inner = realpath(path, NULL), *outer = realpath(directory, NULL);

	return inner && outer && g_str_has_prefix(inner, outer) &&
	       strchr("/", inner[strlen(outer)]);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
	remove(path);
	return 0;
}

void tree_remove(const char *path)
{
	const int most_open_directories = 16;

	nftw(path, remove_entry, most_open_directories, FTW_DEPTH | FTW_PHYS);
}
