/* SPDX-License-Identifier: MIT */
#include "store/beside.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "stream-format.h"

#define ID_DIGITS 16

static bool is_raw_file(const struct folder *parent, const char *name, const char *suffix)
{
	if (!strcmp(suffix, RECORD_SUFFIX))
		return file_starts_with(parent, name, RECORD_MAGIC);
	return !strcmp(suffix, STREAM_SUFFIX) && file_starts_with(parent, name, STREAM_MAGIC);
}

/* The parent may be anybody's to write in, as /tmp is. */
static bool is_record_for(const struct folder *parent, const char *name, const char *prefix)
{
	const char *id = g_str_has_prefix(name, prefix) ? name + strlen(prefix) : "";
	struct stat record, directory;

	return strspn(id, G_CSET_DIGITS "abcdef") == ID_DIGITS &&
	       !fstatat(parent->fd, name, &record, AT_SYMLINK_NOFOLLOW) &&
	       !fstat(parent->fd, &directory) &&
	       (record.st_uid == geteuid() || record.st_uid == directory.st_uid) &&
	       is_raw_file(parent, name, id + ID_DIGITS);
}

static void adopt(const struct folder *parent, const char *name, const char *path,
		  const char *new_name)
{
	g_autofree char *raw_path = g_build_filename(path, RECORD_DIRECTORY, NULL);
	g_autoptr(Folder) top =
		g_mkdir_with_parents(raw_path, 0777) ? NULL : folder_open(NULL, path, NULL);
	g_autoptr(Folder) raw = top ? folder_open(top, RECORD_DIRECTORY, NULL) : NULL;

	if ((!raw || renameat(parent->fd, name, raw->fd, new_name)) && folder_has(parent, name))
		say("cannot move the raw record %s into %s", name, raw_path);
}

void beside_adopt_records(const char *path)
{
	g_autofree char *whole = g_canonicalize_filename(path, NULL);
	g_autofree char *parent_path = g_path_get_dirname(whole);
	g_autofree char *prefix = g_strconcat(strrchr(whole, '/') + 1, ".", NULL);
	g_autoptr(Folder) parent = folder_open(NULL, parent_path, NULL);
	g_autoptr(GPtrArray) names = parent ? folder_list(parent, NULL) : NULL;

	for (guint i = 0; names && i < names->len; i++)
		if (is_record_for(parent, names->pdata[i], prefix))
			adopt(parent, names->pdata[i], path,
			      (char *)names->pdata[i] + strlen(prefix));
}
