/* SPDX-License-Identifier: MIT */
#include "store/input.h"

#include "base/text.h"
#include "base/variable.h"
#include "profile/format.h"
#include "record-format.h"

#define MAX_LISTED 20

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

char *loss_describe(const struct loss *loss)
{
	return g_strdup_printf("%s of %s %s missing: %s",
			       loss->calls == ABSENT ? "the calls" : COUNTED(loss->calls, "call"),
			       COUNTED(loss->runs, "run"), loss->calls == 1 ? "is" : "are",
			       loss->cause);
}

void warn_of_losses(const struct profile *profile)
{
	for (guint i = 0; i < MIN(profile->losses->len, MAX_LISTED); i++) {
		g_autofree char *text =
			loss_describe(&g_array_index(profile->losses, struct loss, i));

		say("the profile is incomplete: %s", text);
	}
	if (profile->losses->len > MAX_LISTED)
		say_more("`hotorder info` lists %u more.", profile->losses->len - MAX_LISTED);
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
