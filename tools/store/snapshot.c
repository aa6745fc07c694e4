/* SPDX-License-Identifier: MIT */
#include "store/snapshot.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/mappers.h"
#include "log/names.h"
#include "profile/format.h"
#include "store/files.h"
#include "store/resolve.h"

#define PROGRESS_LINE "x-progress"
#define UNNAMED_LINE "x-unnamed"

struct snapshot {
	struct profile *profile;
	uint64_t progress; /* of the record when it was taken */
	bool complete;
};

static const char *const run_suffixes[] = { SNAPSHOT_SUFFIX, RECORD_SUFFIX, RECORD_SUFFIX_LOST };

char *snapshot_run_id(const char *name)
{
	size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");

	for (size_t i = 0; length && i < G_N_ELEMENTS(run_suffixes); i++)
		if (!strcmp(name + length, run_suffixes[i]))
			return g_strndup(name, length);
	return NULL;
}

static bool run_has_file(const struct folder *raw, const char *id, const char *suffix)
{
	g_autofree char *name = g_strconcat(id, suffix, NULL);

	return folder_has(raw, name);
}

/* A snapshot is only derived from the record, so a damaged one counts as none. */
static struct snapshot read_snapshot(const struct folder *raw, const char *id)
{
	g_autofree char *name = g_strconcat(id, SNAPSHOT_SUFFIX, NULL);
	struct snapshot snapshot = { .profile = profile_read(raw, name, NULL) };
	g_autoptr(GPtrArray) progress = NULL, unnamed = NULL;

	if (!snapshot.profile)
		return snapshot;
	progress = profile_take_lines(snapshot.profile, PROGRESS_LINE);
	unnamed = profile_take_lines(snapshot.profile, UNNAMED_LINE);
	snapshot.progress = progress->len ? g_ascii_strtoull(progress->pdata[0], NULL, 10) : 0;
	snapshot.complete = !unnamed->len;
	return snapshot;
}

/* If this fails, the next command takes the snapshot again. */
static void write_snapshot(const struct folder *raw, const char *id, struct snapshot snapshot)
{
	g_autofree char *name = g_strconcat(id, SNAPSHOT_SUFFIX, NULL);
	g_autofree char *progress = g_strdup_printf(PROGRESS_LINE " %" PRIu64, snapshot.progress);

	profile_add_line(snapshot.profile, progress);
	if (!snapshot.complete)
		profile_add_line(snapshot.profile, UNNAMED_LINE " calls");
	profile_write(snapshot.profile, raw, name, NULL);
	g_ptr_array_set_size(snapshot.profile->other_lines, 0);
}

static struct run_state with_loss(struct profile *profile, const char *cause, bool is_final)
{
	struct run_state state = { profile ? profile : profile_new(), is_final, NULL };

	profile_add_loss(state.profile, (struct loss){ cause, 1, ABSENT });
	state.problem = string_pool_share(&state.profile->pool, cause);
	return state;
}

static void note_strategy(struct snapshot_context *context, const struct record_header *header)
{
	if (!*header->strategy || header->start_ms < context->strategy_start_ms)
		return;
	memcpy(context->strategy, header->strategy, sizeof(context->strategy));
	context->strategy_start_ms = header->start_ms;
}

static bool write_log_names(const struct folder *top, const struct raw_record *record,
			    const struct profile *profile, const GArray *edges)
{
	struct log_identity run = { record->header.start_ms, record->header.id, NULL };

	for (guint i = 0; i < record->modules->len && !run.program; i++) {
		const struct raw_module *module = record->modules->pdata[i];

		if (module && module->executable)
			run.program = module->name;
	}
	return log_names_write(top, &run, profile, edges, NULL);
}

static struct run_state refresh(struct snapshot_context *context, const char *id,
				const struct raw_record *record, struct snapshot old, bool is_dead)
{
	struct snapshot new = { .progress = record->progress };
	g_autoptr(GArray) log_edges =
		record->header.logged ? g_array_new(false, true, sizeof(struct log_edge)) : NULL;
	const char *problem = NULL;

	new.profile = resolve_record(record, context->names, log_edges, &problem);
	if (old.profile && problem &&
	    profile_totals(old.profile, NULL).calls > profile_totals(new.profile, NULL).calls) {
		struct run_state kept = with_loss(old.profile, problem, false);

		profile_free(new.profile);
		return kept;
	}
	profile_free(old.profile);
	/* The record is all that can name its log, so it stays until that is done. */
	new.complete =
		(!log_edges || write_log_names(context->top, record, new.profile, log_edges)) &&
		!problem;
	if (!is_dead || !new.complete)
		write_snapshot(context->raw, id, new);
	return (struct run_state){ new.profile, is_dead &&new.complete, problem };
}

static bool has_ended(const struct folder *raw, const char *name, int fd)
{
	return mappers_of_raw_file(raw, name, fd) == MAPPERS_NONE;
}

static struct run_state read_run(struct snapshot_context *context, const char *id, bool hurry,
				 bool is_lost)
{
	g_autofree char *name = g_strconcat(id, RECORD_SUFFIX, NULL);
	g_autofree char *path = folder_path(context->raw, name);
	struct snapshot old = read_snapshot(context->raw, id);
	g_autoptr(GError) error = NULL;
	g_auto(descriptor) fd = file_open(context->raw, name, &error);
	bool is_dead = fd >= 0 && has_ended(context->raw, name, fd);
	g_autoptr(RawRecord) record = NULL;

	if (error_is(error, ERROR_NOT_FOUND))
		return (struct run_state){ old.profile, true, NULL };
	if (fd >= 0 && !is_dead && hurry)
		return (struct run_state){ old.profile, false, NULL };
	record = fd >= 0 ? raw_record_read(fd, path, &error) : NULL;
	if (!record)
		return is_lost ? (struct run_state){ old.profile, is_dead, NULL } :
				 with_loss(old.profile, error->message, false);
	note_strategy(context, &record->header);
	if (old.profile && old.progress == record->progress && (old.complete || hurry))
		return (struct run_state){ old.profile, is_dead && old.complete, NULL };
	return refresh(context, id, record, old, is_dead);
}

struct run_state snapshot_run(struct snapshot_context *context, const char *id, bool hurry)
{
	bool is_lost = run_has_file(context->raw, id, RECORD_SUFFIX_LOST);
	const char *cause = run_has_file(context->raw, id, RECORD_SUFFIX) ?
				    "a raw record was cut short, or the disk was full" :
				    "there was no room for a raw record";
	struct run_state state = read_run(context, id, hurry, is_lost);

	return is_lost ? with_loss(state.profile, cause, state.is_final) : state;
}

bool snapshot_is_due(const struct folder *raw, const char *id)
{
	g_autofree char *name = g_strconcat(id, RECORD_SUFFIX, NULL);
	g_auto(descriptor) fd = file_open(raw, name, NULL);

	return fd >= 0 && !run_has_file(raw, id, SNAPSHOT_SUFFIX) && has_ended(raw, name, fd);
}

bool snapshot_remove_run(const struct folder *raw, const char *id)
{
	bool removed = true;

	for (size_t i = 0; i < G_N_ELEMENTS(run_suffixes); i++) {
		g_autofree char *name = g_strconcat(id, run_suffixes[i], NULL);

		removed &= !unlinkat(raw->fd, name, 0) || errno == ENOENT;
	}
	return removed;
}
