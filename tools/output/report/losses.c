/* SPDX-License-Identifier: MIT */
#include "output/report/losses.h"

#include "base/error.h"
#include "base/text.h"

#define MAX_LISTED 20

char *loss_describe(const struct loss *loss)
{
	return g_strdup_printf("%s of %s %s missing: %s",
			       loss->calls == ABSENT ? "calls" : COUNTED(loss->calls, "call"),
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
