/* SPDX-License-Identifier: MIT */
#include "store/merging.h"

#include "base/output-file.h"
#include "base/text.h"
#include "profile/format.h"
#include "store/input.h"

/* Weights multiply, so that a merge of merges gives what one merge would. */
static bool apply_weight(struct profile *profile, uint64_t weight, const char *path, GError **error)
{
	for (guint i = 0; i < profile->runs->len; i++) {
		struct run *run = profile->runs->pdata[i];

		run->weight *= weight;
		if (run->weight > MAX_RUN_WEIGHT)
			return fail(error,
				    "a run of %s would weigh more than %s; use smaller weights",
				    path, GROUPED(MAX_RUN_WEIGHT));
	}
	return true;
}

bool merging_add(struct profile *all, const char *path, uint64_t weight,
		 struct symbol_sources *sources, GError **error)
{
	g_autoptr(Profile) profile = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return fail(error, "there is no %s; an input is a data directory or a profile",
			    path);
	profile = input_read_one(path, sources, error);
	if (!profile || !apply_weight(profile, weight, path, error))
		return false;
	profile_merge(all, profile);
	return true;
}

bool merging_write(struct profile *all, const char *output, GError **error)
{
	g_autoptr(GString) content = NULL;

	profile_normalise(all);
	warn_of_losses(all);
	content = profile_format(all);
	if (all->functions->len > MAX_FUNCTIONS || content->len > MAX_PROFILE_BYTES)
		return fail(error,
			    "the profile would pass the limit of %s or 1 GiB; merge fewer programs",
			    COUNTED(MAX_FUNCTIONS, "function"));
	return output_file_write(output, content, error);
}

bool merging_add_to_directory(struct profile *all, const char *path, GError **error)
{
	g_autoptr(Profile) before = input_read_one(path, NULL, error);
	g_autoptr(Profile) after = before && directory_add(path, all, error) ?
					   input_read_one(path, NULL, error) :
					   NULL;

	return after;
}
