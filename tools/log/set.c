/* SPDX-License-Identifier: MIT */
#include "log/set.h"

#include "base/text.h"
#include "log/files.h"

struct logged_directory {
	struct folder *top;
	GPtrArray *stems;
};

static void directory_clear(void *pointer)
{
	struct logged_directory *directory = pointer;

	folder_free(directory->top);
	g_ptr_array_unref(directory->stems);
}

static bool add_to_totals(struct log_run *run, void *context)
{
	struct log_set *set = context;

	set->runs++;
	set->timed_runs += run->header.timed != 0;
	set->threads += run->threads->len;
	if (run->header.timed)
		set->origin_ns = MIN(set->origin_ns, run->header.origin_ns);
	for (guint i = 0; i < run->threads->len; i++)
		set->calls += log_thread_at(run, i)->calls;
	return true;
}

void log_set_init(struct log_set *set, const char *const *paths)
{
	*set = (struct log_set){ g_array_new(false, false, sizeof(struct logged_directory)),
				 .origin_ns = UINT64_MAX };
	g_array_set_clear_func(set->directories, directory_clear);
	for (; *paths; paths++) {
		struct logged_directory directory = { folder_open(NULL, *paths, NULL), NULL };

		if (!directory.top)
			continue;
		directory.stems = logs_list(directory.top);
		g_array_append_val(set->directories, directory);
	}
	log_set_visit(set, add_to_totals, set, NULL);
}

void log_set_clear(struct log_set *set)
{
	if (set->directories)
		g_array_unref(set->directories);
}

bool log_set_require(const struct log_set *set, const char *what, GError **error)
{
	return set->runs ||
	       fail(error,
		    "%s needs a call log, and %s; record with `hotorder record --log` or --log=timed",
		    what,
		    set->directories->len ? "this recording has none" :
					    "a profile holds none: name a data directory");
}

void log_set_warn_of_untimed(const struct log_set *set, const char *consequence)
{
	if (set->timed_runs && set->timed_runs < set->runs)
		say("times are missing from %s of the %u in the log, so %s",
		    COUNTED(set->runs - set->timed_runs, "run"), set->runs, consequence);
}

bool log_set_visit(const struct log_set *set, bool (*visit)(struct log_run *run, void *context),
		   void *context, GError **error)
{
	g_autoptr(GError) damage = NULL;
	bool goes_on = true;
	guint number = 0;

	for (guint i = 0; i < set->directories->len; i++) {
		const struct logged_directory *directory =
			&g_array_index(set->directories, struct logged_directory, i);

		for (guint index = 0; goes_on && index < directory->stems->len; index++) {
			g_autoptr(LogRun) run = log_run_open(
				directory->top, directory->stems->pdata[index], ++number);

			goes_on = visit(run, context);
			if (!damage)
				damage = g_steal_pointer(&run->damage);
		}
	}
	return !damage ||
	       fail(error, "%s; what could be read of the log was used", damage->message);
}

void log_set_warn_of_unlogged(const struct log_set *set, const struct profile *profile)
{
	uint64_t all = profile_totals(profile, NULL).calls;

	if (!log_set_covers(set, set->calls, all))
		say("the log covers %s of the %s; the rest were lost, or recorded without it",
		    GROUPED(set->calls), COUNTED(all, "call"));
}
