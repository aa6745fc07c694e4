/* SPDX-License-Identifier: MIT */
#include "store/prepare.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log/files.h"
#include "log/format.h"
#include "output/order/order.h"
#include "profile/format.h"
#include "store/beside.h"
#include "store/files.h"
#include "store/live.h"
#include "store/names.h"

enum content { CONTENT_ABSENT, CONTENT_NOTHING, CONTENT_DATA, CONTENT_REFUSED };

static bool is_our_raw_file(const struct folder *raw G_GNUC_UNUSED, const char *name)
{
	static const char *const suffixes[] = { RECORD_SUFFIX,	    RECORD_SUFFIX_NEW,
						RECORD_SUFFIX_LOST, SNAPSHOT_SUFFIX,
						NAMES_SUFFIX,	    STREAM_SUFFIX };
	size_t id_length = strspn(name, G_CSET_DIGITS "abcdef-");

	for (size_t i = 0; id_length && i < G_N_ELEMENTS(suffixes); i++)
		if (!strcmp(name + id_length, suffixes[i]))
			return true;
	return !strcmp(name, TOTAL_FILE) || !strcmp(name, STRATEGY_FILE);
}

static bool is_our_result(const struct folder *top, const char *name)
{
	if (!strcmp(name, CALLS_FILE))
		return file_starts_with(top, PROFILE_FILE, PROFILE_MAGIC);
	if (!strcmp(name, PROFILE_FILE))
		return file_starts_with(top, name, PROFILE_MAGIC);
	return g_str_has_suffix(name, SCRIPT_SUFFIX) && file_starts_with(top, name, SCRIPT_MAGIC);
}

static bool is_our_log_file(const struct folder *logs G_GNUC_UNUSED, const char *name)
{
	g_autofree char *stem = log_stem_of(name);

	return stem;
}

static enum content inspect_folder(const struct folder *folder,
				   bool (*is_ours)(const struct folder *, const char *),
				   GError **error)
{
	g_autoptr(GPtrArray) names = folder_list(folder, error);
	enum content content = names ? CONTENT_NOTHING : CONTENT_REFUSED;

	for (guint i = 0; content != CONTENT_REFUSED && i < names->len; i++) {
		const char *name = names->pdata[i];
		bool is_raw = !strcmp(name, RECORD_DIRECTORY);
		enum content entry = CONTENT_DATA;

		if (is_ours == is_our_result && (is_raw || !strcmp(name, LOGS_DIRECTORY))) {
			g_autoptr(Folder) inner = folder_open(folder, name, error);

			entry = inner ? inspect_folder(inner,
						       is_raw ? is_our_raw_file : is_our_log_file,
						       error) :
					CONTENT_REFUSED;
		} else if (!g_str_has_prefix(name, TEMPORARY_PREFIX) && !is_ours(folder, name)) {
			g_set_error(
				error, HOTORDER_ERROR, ERROR_FAILED,
				"%s holds %s, which is not hotorder's; move that away, or name another directory with -o",
				folder->path, name);
			entry = CONTENT_REFUSED;
		}
		content = MAX(content, entry);
	}
	return content;
}

/* We move or remove a directory only if we can account for every file in it. */
static enum content inspect(const char *path, GError **error)
{
	g_autoptr(Folder) folder = NULL;
	struct stat status;

	if (lstat(path, &status) && errno == ENOENT)
		return CONTENT_ABSENT;
	folder = folder_open(NULL, path, error);
	return folder ? inspect_folder(folder, is_our_result, error) : CONTENT_REFUSED;
}

static void remove_files(const struct folder *folder)
{
	g_autoptr(GPtrArray) names = folder ? folder_list(folder, NULL) : NULL;

	for (guint i = 0; names && i < names->len; i++)
		if (unlinkat(folder->fd, names->pdata[i], 0))
			unlinkat(folder->fd, names->pdata[i], AT_REMOVEDIR);
}

static void remove_data(const char *path)
{
	g_autoptr(Folder) top = NULL, raw = NULL, logs = NULL;

	if (!unlink(path))
		return; /* it was a link */
	top = folder_open(NULL, path, NULL);
	raw = top ? folder_open(top, RECORD_DIRECTORY, NULL) : NULL;
	logs = top ? folder_open(top, LOGS_DIRECTORY, NULL) : NULL;
	remove_files(raw);
	remove_files(logs);
	remove_files(top);
	rmdir(path);
}

static bool move(const char *from, const char *to, GError **error)
{
	return !rename(from, to) || fail_errno(error, "cannot rename %s to %s", from, to);
}

static bool refuse_live(const char *path, GError **error)
{
	return fail(error,
		    "%s is still being recorded into; add to it with --append, or name another "
		    "directory with -o",
		    path);
}

static bool set_aside(struct preparation *preparation, GError **error)
{
	g_autofree char *previous = g_strconcat(preparation->path, ".old", NULL);
	g_autofree char *expired = g_strdup_printf("%s.%08x", previous, g_random_int());
	enum content content = inspect(previous, error);
	g_auto(descriptor) claim = -1;

	if (content == CONTENT_REFUSED)
		return false;
	if (content != CONTENT_ABSENT && !live_claim(previous, &claim))
		return refuse_live(previous, error);
	if (content != CONTENT_ABSENT) {
		if (!move(previous, expired, error))
			return false;
		preparation->expired = g_steal_pointer(&expired);
	}
	if (!move(preparation->path, previous, error))
		return false;
	preparation->previous = g_steal_pointer(&previous);
	return true;
}

static bool create(struct preparation *preparation, GError **error)
{
	g_autoptr(Folder) top = NULL, raw = NULL;
	struct flock lock = { .l_type = F_RDLCK };

	preparation->created = !mkdir(preparation->path, 0777);
	if (!preparation->created && errno != EEXIST)
		return fail_errno(error, "cannot create %s", preparation->path);
	top = folder_open(NULL, preparation->path, error);
	if (!top)
		return false;
	preparation->presence = live_join(top);
	if ((mkdirat(top->fd, RECORD_DIRECTORY, 0777) && errno != EEXIST) ||
	    faccessat(top->fd, ".", W_OK, 0))
		return fail_errno(error, "cannot write in %s", preparation->path);
	raw = folder_open(top, RECORD_DIRECTORY, error);
	if (!raw)
		return false;
	if (faccessat(raw->fd, ".", W_OK, 0))
		return fail_errno(error, "cannot write in %s", raw->path);
	/* Without the lock, each process finishes for itself: slower, but as exact. */
	if (!fcntl(raw->fd, F_OFD_SETLK, &lock))
		preparation->recorder_lock = fcntl(raw->fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return true;
}

/* Through a link, it is the directory that is renewed, and the link stays. */
static char *absolute_path(const char *path)
{
	g_autofree char *trimmed = g_strdup(path);
	g_autofree char *whole = realpath(path, NULL);
	g_autofree char *directory = NULL, *parent = NULL, *name = NULL;

	if (whole)
		return g_steal_pointer(&whole);
	for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/';)
		trimmed[--end] = '\0';
	directory = g_path_get_dirname(trimmed);
	name = g_path_get_basename(trimmed);
	parent = realpath(directory, NULL);
	return parent ? g_build_filename(parent, name, NULL) : NULL;
}

bool prepare_directory(struct preparation *preparation, const char *path, bool append,
		       GError **error)
{
	g_auto(descriptor) claim = -1;
	enum content content;
	bool is_free;

	*preparation = (struct preparation){ .path = absolute_path(path),
					     .recorder_lock = -1,
					     .presence = -1 };
	if (!preparation->path)
		return fail_errno(error, "cannot create %s", path);
	beside_adopt_records(preparation->path);
	content = append ? CONTENT_NOTHING : inspect(preparation->path, error);
	if (content == CONTENT_REFUSED)
		return false;
	if (!append && !live_claim(preparation->path, &claim))
		return refuse_live(path, error);
	is_free = content != CONTENT_DATA || set_aside(preparation, error);
	descriptor_close(claim);
	claim = -1;
	if (is_free && create(preparation, error))
		return true;
	prepare_undo(preparation);
	return false;
}

void prepare_confirm(struct preparation *preparation)
{
	if (preparation->expired)
		remove_data(preparation->expired);
}

void prepare_undo(struct preparation *preparation)
{
	g_autofree char *previous = g_strconcat(preparation->path, ".old", NULL);
	g_autofree char *raw = g_build_filename(preparation->path, RECORD_DIRECTORY, NULL);

	if (preparation->created && (!rmdir(raw) || errno == ENOENT))
		rmdir(preparation->path);
	if (preparation->previous && !move(previous, preparation->path, NULL))
		return;
	if (preparation->expired)
		move(preparation->expired, previous, NULL);
}

void prepare_release(struct preparation *preparation)
{
	if (preparation->recorder_lock < 0)
		return;
	descriptor_close(preparation->recorder_lock);
	preparation->recorder_lock = -1;
	live_stop_awaiting(preparation->path);
}

void prepare_clear(struct preparation *preparation)
{
	prepare_release(preparation);
	descriptor_close(preparation->presence);
	g_free(preparation->path);
	g_free(preparation->previous);
	g_free(preparation->expired);
}
