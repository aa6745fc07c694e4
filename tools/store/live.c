/* SPDX-License-Identifier: MIT */
/*
 * Each `record` holds a shared lock on the directory. Processes can outlive it,
 * or have none, and each of those has its raw record mapped.
 */
#include "store/live.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/mappers.h"
#include "record-format.h"

static int try_shared(int fd)
{
	return flock(fd, LOCK_SH | LOCK_NB);
}

/* A file system without locks tells of nobody. */
static bool is_held(int fd)
{
	return file_try_lock(fd) && errno == EWOULDBLOCK;
}

static descriptor keep(int fd)
{
	return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

descriptor live_join(const struct folder *top)
{
	return file_await_lock(top->fd, top->path, try_shared, NULL) ? keep(top->fd) : -1;
}

static bool has_live_process(const struct folder *top)
{
	g_autoptr(Folder) raw = folder_open(top, RECORD_DIRECTORY, NULL);
	g_autoptr(GPtrArray) names = NULL;

	/* Whoever is folding the directory locks the records of dead processes too. */
	if (raw && file_await_lock(raw->fd, raw->path, file_try_lock, NULL))
		names = folder_list(raw, NULL);
	for (guint i = 0; names && i < names->len; i++) {
		g_auto(descriptor) fd = g_str_has_suffix(names->pdata[i], RECORD_SUFFIX) ?
						file_open(raw, names->pdata[i], NULL) :
						-1;

		if (fd >= 0 && mappers_of_raw_file(raw, names->pdata[i], fd) == MAPPERS_SOME)
			return true;
	}
	return false;
}

bool live_claim(const char *path, descriptor *claim)
{
	g_autoptr(Folder) top = folder_open(NULL, path, NULL);

	if (top && (is_held(top->fd) || has_live_process(top)))
		return false;
	*claim = top ? keep(top->fd) : -1;
	return true;
}

/* A record that we cannot write is left to the next command. */
void live_stop_awaiting(const char *path)
{
	g_autoptr(Folder) top = folder_open(NULL, path, NULL);
	g_autoptr(Folder) raw = top ? folder_open(top, RECORD_DIRECTORY, NULL) : NULL;
	g_autoptr(GPtrArray) names = raw ? folder_list(raw, NULL) : NULL;

	for (guint i = 0; names && i < names->len; i++) {
		const off_t at = offsetof(struct record_header, awaited);
		g_auto(descriptor) fd = g_str_has_suffix(names->pdata[i], RECORD_SUFFIX) ?
						file_open_with(raw, names->pdata[i], O_RDWR, NULL) :
						-1;
		uint8_t awaited = false;

		if (fd >= 0 && pread(fd, &awaited, 1, at) == 1 && awaited &&
		    pwrite(fd, &(uint8_t){ false }, 1, at) != 1)
			g_debug("%s stays awaited", (char *)names->pdata[i]);
	}
}
