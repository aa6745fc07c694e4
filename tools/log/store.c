/* SPDX-License-Identifier: MIT */
#include "log/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "log/stream.h"

#define START_DIGITS 15
#define ID_DIGITS 16
#define STEM_LENGTH (START_DIGITS + 1 + ID_DIGITS)

/* Each open stream has a descriptor and an encoder. Those of a larger crowd are opened anew. */
#define MAX_OPEN_STREAMS 64
#define MIN_LISTING_PAUSE_US 10000
#define LISTING_PAUSE_FACTOR 20

struct log_drain {
	struct folder *top, *raw;
	GHashTable *streams; /* by name; NULL for one that is not open */
	gint64 listing_due_us;
};

char *log_file_name(uint64_t start_ms, uint64_t id, const char *suffix)
{
	return g_strdup_printf("%0*" PRIu64 "-%0*" PRIx64 "%s", START_DIGITS, start_ms, ID_DIGITS,
			       id, suffix);
}

char *log_stream_name(const char *stem)
{
	return g_strconcat(stem + START_DIGITS + 1, STREAM_SUFFIX, NULL);
}

char *log_stem_of(const char *name)
{
	if (strspn(name, G_CSET_DIGITS "abcdef-") != STEM_LENGTH ||
	    (strcmp(name + STEM_LENGTH, LOG_SUFFIX) != 0 &&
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

void logs_store(const struct folder *top, const struct folder *raw, const GPtrArray *names,
		const char *exiting_run)
{
	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		g_autoptr(Stream) stream = g_str_has_suffix(name, STREAM_SUFFIX) ?
						   stream_open(raw, name, true, NULL) :
						   NULL;

		if (stream &&
		    (!exiting_run || g_str_has_prefix(name, exiting_run) ||
		     !stream_is_live(stream)) &&
		    stream_lock(stream, false, NULL))
			stream_store(stream, top, exiting_run ? STREAM_EXIT : STREAM_STORE, NULL);
	}
}

static void close_stream(void *stream)
{
	if (!stream)
		return;
	stream_stop_draining(stream);
	stream_free(stream);
}

struct log_drain *log_drain_new(const char *path)
{
	struct log_drain *drain = g_new0(struct log_drain, 1);

	drain->top = folder_open(NULL, path, NULL);
	drain->raw = drain->top ? folder_open(drain->top, RECORD_DIRECTORY, NULL) : NULL;
	drain->streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_stream);
	return drain;
}

void log_drain_free(struct log_drain *drain)
{
	g_hash_table_unref(drain->streams);
	folder_free(drain->raw);
	folder_free(drain->top);
	g_free(drain);
}

static void find_streams(struct log_drain *drain)
{
	gint64 start = g_get_monotonic_time();
	g_autoptr(GPtrArray) names = NULL;

	if (!drain->raw || start < drain->listing_due_us)
		return;
	names = folder_list(drain->raw, NULL);
	drain->listing_due_us =
		start +
		MAX(MIN_LISTING_PAUSE_US, LISTING_PAUSE_FACTOR * (g_get_monotonic_time() - start));
	for (guint i = 0; names && i < names->len; i++) {
		const char *name = names->pdata[i];

		if (g_str_has_suffix(name, STREAM_SUFFIX) &&
		    !g_hash_table_contains(drain->streams, name))
			g_hash_table_insert(drain->streams, g_strdup(name),
					    g_hash_table_size(drain->streams) < MAX_OPEN_STREAMS ?
						    stream_open(drain->raw, name, true, NULL) :
						    NULL);
	}
}

/* After a failure the program is not kept waiting: its stream fills, and then drops chunks. */
static bool drain_stream(const struct log_drain *drain, struct stream *stream)
{
	bool stored;

	if (!stream_is_worth_draining(stream) || !stream_lock(stream, false, NULL))
		return false;
	stored = stream_store(stream, drain->top, STREAM_DRAIN, NULL);
	stream_unlock(stream);
	if (!stored)
		stream_stop_draining(stream);
	return stored;
}

bool log_drain_step(struct log_drain *drain)
{
	GHashTableIter next;
	void *name, *kept;
	bool worked = false;

	find_streams(drain);
	g_hash_table_iter_init(&next, drain->streams);
	while (g_hash_table_iter_next(&next, &name, &kept)) {
		g_autoptr(Stream) opened = kept ? NULL : stream_open(drain->raw, name, true, NULL);

		if (kept || opened)
			worked |= drain_stream(drain, kept ? kept : opened);
		if (!folder_has(drain->raw, name))
			g_hash_table_iter_remove(&next);
	}
	return worked;
}
