/* SPDX-License-Identifier: MIT */
/* Reading and replacing files, in directories where others may have planted links. */
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.h"

#define TEMPORARY_PREFIX ".hotorder-"

/* An open directory. No symbolic link directly in it is followed. */
struct folder {
	int fd;
	char *path;
};

typedef int descriptor;
void descriptor_close(descriptor fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(descriptor, descriptor_close, -1)

/* With no parent, name is the user's own path, and may go through links. */
struct folder *folder_open(const struct folder *parent, const char *name, GError **error);
void folder_free(struct folder *folder);
typedef struct folder Folder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

char *folder_path(const struct folder *folder, const char *name);
bool folder_has(const struct folder *folder, const char *name);

/* The names in it, sorted. */
GPtrArray *folder_list(const struct folder *folder, GError **error);

/* Opens a regular file, never waiting on a pipe or device. The folder may be NULL, as above. */
int file_open(const struct folder *folder, const char *name, GError **error);
int file_open_with(const struct folder *folder, const char *name, int flags, GError **error);

/* Takes an exclusive flock() if that needs no waiting. Returns 0 if so. */
int file_try_lock(int fd);

/* Calls try_lock(), which fails as flock() does, until it succeeds or we lose patience. */
bool file_await_lock(int fd, const char *path, int (*try_lock)(int fd), GError **error);

/* Appends the rest of it. path is for messages. */
bool descriptor_read(int fd, const char *path, size_t limit, GString *content, GError **error);

/* Leaves errno set if it fails. */
bool descriptor_write(int fd, const GString *content);

/* For a file that replaces `old`: gives it that one's mode, and its owners as far as we may. */
void descriptor_inherit_access(int fd, const struct stat *old);

/* Reads a whole file. A user's own path may also be a pipe. */
GString *file_read(const struct folder *folder, const char *name, size_t limit, GError **error);
bool file_starts_with(const struct folder *folder, const char *name, const char *prefix);
bool file_has_content(const struct folder *folder, const char *name, const GString *content);

/* Whether both paths lead to one regular file. Either may be NULL. */
bool file_is_same(const char *path, const char *other);

/* Replaces a file in one step. One that already has the content keeps its time. */
bool file_replace(const struct folder *folder, const char *name, const GString *content,
		  GError **error);

bool directory_is_same(const char *path, const char *other);

/* Also if it is that directory. Both must exist. */
bool path_is_within(const char *path, const char *directory);

/* Removes a directory of our own making, with all that is in it. */
void tree_remove(const char *path);
