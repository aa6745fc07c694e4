/* SPDX-License-Identifier: MIT */
#include "log/store.h"

#include "log/stream.h"

/* Each open stream has a descriptor and an encoder. Those of a larger crowd are opened anew. */
#define MAX_OPEN_STREAMS 64
#define MIN_LISTING_PAUSE_US 10000
#define LISTING_PAUSE_FACTOR 20

struct log_drain {
	struct folder *top, *raw;
	GHashTable *streams; /* by name; NULL for one that is not open */
	gint64 listing_due_us;
};

static void warn_if_lost(const struct stream *stream)
{
	g_autoptr(GError) error = NULL;

	if (!stream_check(stream, &error))
		say_once("warning: %s; the rest of that run's call log is not stored",
			 error->message);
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
		if (stream)
			warn_if_lost(stream);
	}
}

static void close_stream(void *stream)
{
	if (!stream)
		return;
	warn_if_lost(stream);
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
