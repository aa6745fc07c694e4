/* SPDX-License-Identifier: MIT */
/*
 * A record can grow for as long as a process maps it. So only a dead one is
 * added to the total and removed. A live one, or one that cannot be named yet,
 * has a snapshot beside it, and `profile` is the total plus the snapshots.
 *
 * We may be killed at any point. Replacing raw/total is the one step that moves
 * runs into the total, and that file lists them until their records are gone.
 * With no record left it equals `profile`, and is removed last.
 */
#include "store/directory.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "log/store.h"
#include "profile/format.h"
#include "store/results.h"
#include "store/snapshot.h"

#define FOLDED_LINE "x-folded"
#define ABANDONED_AFTER_S 600
#define DRAIN_BATCH 256

struct folding {
	struct fold *fold;
	struct folder *top, *raw;
	struct snapshot_context context;
	struct profile *total, *pending; /* of ended runs, and of the rest */
	GString *text; /* of the total, once it is needed */
	bool has_total_file, has_pending;
	GHashTable *folded; /* the IDs that raw/total listed */
	GPtrArray *ended; /* the IDs that are in the total and still have files */
	guint newly_ended;
};

static bool has_own_file(const struct folder *folder, const char *name)
{
	struct stat status;

	return !fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) && !S_ISLNK(status.st_mode);
}

static bool read_total(struct folding *folding, GError **error)
{
	bool has_profile = has_own_file(folding->top, PROFILE_FILE);
	g_autoptr(GPtrArray) folded = NULL;

	folding->has_total_file = folder_has(folding->raw, TOTAL_FILE);
	/* Never write over a file of the user's, or of a later version. */
	if (has_profile &&
	    (!folding->has_total_file ||
	     !file_starts_with(folding->top, PROFILE_FILE,
			       PROFILE_MAGIC " " G_STRINGIFY(PROFILE_VERSION) "\n"))) {
		folding->total = profile_read(folding->top, PROFILE_FILE, error);
		if (!folding->total)
			return false;
	}
	if (folding->has_total_file) {
		profile_free(folding->total);
		folding->total = profile_read(folding->raw, TOTAL_FILE, error);
	} else if (!has_profile) {
		folding->total = profile_new();
	}
	if (!folding->total)
		return false;
	folded = profile_take_lines(folding->total, FOLDED_LINE);
	for (guint i = 0; i < folded->len; i++)
		g_hash_table_add(folding->folded, g_strdup(folded->pdata[i]));
	return true;
}

/* Takes `from`. Merging is commutative, so it is the smaller of the two that is copied. */
static void absorb(struct profile **into, struct profile *from)
{
	struct profile *larger = from->functions->len > (*into)->functions->len ? from : *into;
	struct profile *smaller = larger == from ? *into : from;

	profile_merge(larger, smaller);
	profile_free(smaller);
	*into = larger;
}

static void fold_run(struct folding *folding, const char *id, bool ended_only)
{
	const char *exiting = folding->fold->exiting_run;
	bool is_exiting = !g_strcmp0(id, exiting);
	struct run_state state;

	if (g_hash_table_contains(folding->folded, id)) {
		g_ptr_array_add(folding->ended, g_strdup(id));
		return;
	}
	state = snapshot_run(&folding->context, id, (exiting && !is_exiting) || ended_only);
	if (is_exiting)
		folding->fold->exiting_run_problem = g_strdup(state.problem);
	if (state.is_final) {
		g_ptr_array_add(folding->ended, g_strdup(id));
		folding->newly_ended++;
	}
	folding->has_pending |= !state.is_final;
	if (state.profile)
		absorb(state.is_final ? &folding->total : &folding->pending, state.profile);
}

/* What a process left when it was killed in the middle of writing. */
static void remove_if_abandoned(const struct folder *folder, const char *name)
{
	struct stat status;

	if ((g_str_has_prefix(name, TEMPORARY_PREFIX) ||
	     g_str_has_suffix(name, RECORD_SUFFIX_NEW)) &&
	    !fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) &&
	    status.st_mtime + ABANDONED_AFTER_S < time(NULL))
		unlinkat(folder->fd, name, 0);
}

static void fold_runs(struct folding *folding, const GPtrArray *names, bool ended_only)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	folding->context.names = name_store_new(folding->raw, folding->fold->sources);
	for (guint i = 0; i < names->len; i++) {
		char *id = snapshot_run_id(names->pdata[i]);

		if (!id)
			remove_if_abandoned(folding->raw, names->pdata[i]);
		else if (g_hash_table_add(seen, id) &&
			 (!ended_only || folding->newly_ended < DRAIN_BATCH ||
			  g_hash_table_contains(folding->folded, id)))
			fold_run(folding, id, ended_only);
	}
	name_store_save(folding->context.names);
	/* Now, so that writing the results can use its memory. */
	g_clear_pointer(&folding->context.names, name_store_free);
	profile_normalise(folding->total);
}

static bool format_total(struct folding *folding, GError **error)
{
	if (!folding->text)
		folding->text = profile_format(folding->total);
	return profile_check_limits(folding->total, folding->text, error);
}

static void drop_text(struct folding *folding)
{
	if (folding->text)
		g_string_free(g_steal_pointer(&folding->text), true);
}

static bool save_total(struct folding *folding, GError **error)
{
	size_t length;
	bool saved;

	if (!folding->newly_ended && (folding->has_total_file || !folding->has_pending))
		return true;
	if (!format_total(folding, error))
		return false;
	length = folding->text->len;
	for (guint i = 0; i < folding->ended->len; i++)
		g_string_append_printf(folding->text, FOLDED_LINE " %s\n",
				       (char *)folding->ended->pdata[i]);
	saved = file_replace(folding->raw, TOTAL_FILE, folding->text, error);
	g_string_truncate(folding->text, length);
	return saved;
}

static bool remove_ended(const struct folding *folding)
{
	bool all = true;

	for (guint i = 0; i < folding->ended->len; i++)
		all &= snapshot_remove_run(folding->raw, folding->ended->pdata[i]);
	return all;
}

static bool save_strategy(const struct folding *folding, GError **error)
{
	g_autoptr(GString) content = g_string_new(folding->context.strategy);

	return !content->len || file_replace(folding->raw, STRATEGY_FILE, content, error);
}

static bool publish(struct folding *folding, GError **error)
{
	g_autoptr(GPtrArray) names = folder_list(folding->top, NULL);
	g_autoptr(GString) stored = file_read(folding->raw, STRATEGY_FILE, 64, NULL);
	const char *strategy = *folding->context.strategy ? folding->context.strategy : NULL;

	for (guint i = 0; names && i < names->len; i++)
		if (g_str_has_prefix(names->pdata[i], TEMPORARY_PREFIX))
			remove_if_abandoned(folding->top, names->pdata[i]);
	if (!strategy && stored)
		strategy = stored->str;
	return format_total(folding, error) &&
	       file_replace(folding->top, PROFILE_FILE, folding->text, error) &&
	       results_write(folding->top, folding->total, strategy, error);
}

static void fold_and_publish(struct folding *folding, const GPtrArray *names)
{
	GError **error = &folding->fold->not_saved;
	bool saved, all_removed;

	logs_store(folding->top, folding->raw, names, folding->fold->exiting_run);
	fold_runs(folding, names, false);
	saved = save_strategy(folding, error) && save_total(folding, error);
	if (folding->has_pending) {
		absorb(&folding->total, g_steal_pointer(&folding->pending));
		drop_text(folding);
		profile_normalise(folding->total);
	}
	if (!saved || !(folding->has_total_file || folding->has_pending || folding->ended->len ||
			(folding->fold->always_write && folding->total->run_count)))
		return;
	/* First, since it may be what makes room on a full disk. */
	all_removed = remove_ended(folding);
	if (publish(folding, error) && all_removed && !folding->has_pending)
		unlinkat(folding->raw->fd, TOTAL_FILE, 0);
}

static GPtrArray *folding_begin(struct folding *folding, const char *path, GError **error)
{
	folding->pending = profile_new();
	folding->folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	folding->ended = g_ptr_array_new_with_free_func(g_free);
	folding->top = folder_open(NULL, path, error);
	folding->raw = folding->top ? folder_open(folding->top, RECORD_DIRECTORY, error) : NULL;
	folding->context.top = folding->top;
	folding->context.raw = folding->raw;
	if (!folding->raw ||
	    !file_await_lock(folding->raw->fd, folding->raw->path, file_try_lock, error))
		return NULL;
	return folder_list(folding->raw, error);
}

static void folding_end(struct folding *folding)
{
	g_hash_table_unref(folding->folded);
	g_ptr_array_unref(folding->ended);
	drop_text(folding);
	profile_free(folding->pending);
	profile_free(folding->total);
	folder_free(folding->raw);
	folder_free(folding->top);
}

struct profile *directory_fold(const char *path, struct fold *fold, GError **error)
{
	struct folding folding = { .fold = fold };
	g_autoptr(GError) failure = NULL;
	g_autoptr(GPtrArray) names = folding_begin(&folding, path, &failure);
	struct profile *profile = NULL;

	if (names && read_total(&folding, error)) {
		fold_and_publish(&folding, names);
		profile = g_steal_pointer(&folding.total);
	} else if (folding.top && error_is(failure, ERROR_NOT_FOUND)) {
		/* git keeps no empty directory, so a checkout has the profile alone. */
		if (folder_has(folding.top, PROFILE_FILE))
			profile = profile_read(folding.top, PROFILE_FILE, error);
		else
			g_set_error(
				error, HOTORDER_ERROR, ERROR_FAILED,
				"%s holds no profile and no raw records; run `hotorder record` first",
				path);
	} else if (failure) {
		g_propagate_error(error, g_steal_pointer(&failure));
	}
	folding_end(&folding);
	return profile;
}

static bool has_ended_run(const struct folder *raw, const GPtrArray *names)
{
	for (guint i = 0; i < names->len; i++) {
		g_autofree char *id = snapshot_run_id(names->pdata[i]);

		if (id && snapshot_is_due(raw, id))
			return true;
	}
	return false;
}

void directory_drain(const char *path)
{
	struct folding folding = { .fold = &(struct fold){ 0 } };
	g_autoptr(GPtrArray) names = folding_begin(&folding, path, NULL);

	if (names && has_ended_run(folding.raw, names) && read_total(&folding, NULL)) {
		fold_runs(&folding, names, true);
		if (save_strategy(&folding, NULL) && save_total(&folding, NULL))
			remove_ended(&folding);
	}
	folding_end(&folding);
}

/* A snapshot with no raw record is a run that has ended, which the next reader folds in. */
bool directory_add(const char *path, struct profile *runs, GError **error)
{
	g_autofree char *name =
		g_strdup_printf("%08x%08x" SNAPSHOT_SUFFIX, g_random_int(), g_random_int());
	g_autoptr(Folder) top = folder_open(NULL, path, error);
	g_autoptr(Folder) raw = top ? folder_open(top, RECORD_DIRECTORY, error) : NULL;

	profile_normalise(runs);
	return raw && profile_write(runs, raw, name, error);
}
