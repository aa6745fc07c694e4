/* SPDX-License-Identifier: MIT */
#include "log/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "log/format.h"

#define START_DIGITS 15
#define ID_DIGITS 16
#define STEM_LENGTH (START_DIGITS + 1 + ID_DIGITS)

char *log_file_name(uint64_t start_ms, uint64_t id, const char *suffix)
{
	return g_strdup_printf("%0*" PRIu64 "-%0*" PRIx64 "%s", START_DIGITS, start_ms, ID_DIGITS,
			       id, suffix);
}

char *log_stream_name(const char *stem)
{
	return g_strconcat(stem + START_DIGITS + 1, STREAM_SUFFIX, NULL);
}

uint64_t log_run_id(const char *raw_path, uint64_t claimed)
{
	g_autofree char *name = g_path_get_basename(raw_path);

	return strspn(name, G_CSET_DIGITS "abcdef") == ID_DIGITS ?
		       g_ascii_strtoull(name, NULL, 16) :
		       claimed;
}

char *log_stem_of(const char *name)
{
	if (strspn(name, G_CSET_DIGITS "abcdef-") != STEM_LENGTH ||
	    (strcmp(name + STEM_LENGTH, LOG_SUFFIX) != 0 &&
	     strcmp(name + STEM_LENGTH, LOG_DEATH_SUFFIX) != 0 &&
	     strcmp(name + STEM_LENGTH, LOG_NAMES_SUFFIX) != 0))
		return NULL;
	return g_strndup(name, STEM_LENGTH);
}

struct folder *logs_folder_make(const struct folder *top, GError **error)
{
	if (!mkdirat(top->fd, LOGS_DIRECTORY, 0777) || errno == EEXIST)
		return folder_open(top, LOGS_DIRECTORY, error);
	error_set_errno(error, "cannot write in %s", top->path);
	return NULL;
}

GPtrArray *logs_list(const struct folder *top)
{
	g_autoptr(Folder) logs = folder_open(top, LOGS_DIRECTORY, NULL);
	g_autoptr(GPtrArray) names = logs ? folder_list(logs, NULL) : NULL;
	GPtrArray *stems = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; names && i < names->len; i++) {
		g_autofree char *stem = log_stem_of(names->pdata[i]);

		if (stem && (!stems->len || strcmp(stem, stems->pdata[stems->len - 1]) != 0))
			g_ptr_array_add(stems, g_steal_pointer(&stem));
	}
	return stems;
}

bool log_check_version(const char found[16], const char *magic, uint32_t version, const char *path,
		       GError **error)
{
	G_STATIC_ASSERT(STREAM_VERSION == LOG_VERSION);

	if (strncmp(found, magic, 16) != 0 || !version)
		return fail(error, "%s is not part of a call log, or is damaged", path);
	return version <= LOG_VERSION ||
	       fail(error,
		    "%s has format version %u, newer than this hotorder's %d; upgrade hotorder",
		    path, version, LOG_VERSION);
}
