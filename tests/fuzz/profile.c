/* SPDX-License-Identifier: MIT */
/* Whatever parses as a profile must write and read back to the same text. */
#include "profile/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
	g_autoptr(Profile) profile = profile_parse(input, "input", NULL);
	g_autoptr(Profile) again = NULL;
	g_autoptr(GString) text = NULL, second_text = NULL;

	if (!profile)
		return 0;
	text = profile_format(profile);
	g_string_assign(input, text->str);
	again = profile_parse(input, "output", NULL);
	g_assert_nonnull(again);
	second_text = profile_format(again);
	g_assert_true(g_string_equal(text, second_text));
	profile_merge(again, profile);
	profile_normalise(again);
	return 0;
}
