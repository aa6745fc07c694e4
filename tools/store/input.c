/* SPDX-License-Identifier: MIT */
#include "store/input.h"

#include "base/text.h"
#include "base/variable.h"
#include "profile/format.h"
#include "record-format.h"

const char *input_default(void)
{
	return variable_or("HOTORDER_DIR", RECORD_DEFAULT_DIRECTORY);
}

struct profile *input_read_one(const char *path, struct symbol_sources *sources, GError **error)
{
	struct fold fold = { .sources = sources };
	struct profile *profile;

	if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
		g_set_error(
			error, HOTORDER_ERROR, ERROR_FAILED,
			"there is no %s; run `hotorder record -- COMMAND` first, or name the data with -i",
			path);
		return NULL;
	}
	if (!g_file_test(path, G_FILE_TEST_IS_DIR))
		return profile_read(NULL, path, error);
	profile = directory_fold(path, &fold, error);
	if (fold.not_saved)
		say("the results in %s are not up to date: %s", path, fold.not_saved->message);
	g_clear_error(&fold.not_saved);
	return profile;
}

bool input_check_functions(const struct profile *profile, GError **error)
{
	warn_of_losses(profile);
	return profile->functions->len ||
	       fail(error, "there are no functions to show%s",
		    profile->losses->len ?
			    "" :
			    ": nothing was recorded; use `hotorder record --no-rebuild` on a program "
			    "with symbols, or build it with -finstrument-functions");
}
