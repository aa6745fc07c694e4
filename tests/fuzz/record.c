/* SPDX-License-Identifier: MIT */
/*
 * Whatever parses as a raw record must give a profile that can be read. The
 * directory FUZZ_NAMES holds the names of the records that fuzzing starts from.
 */
#include "profile/format.h"
#include "store/resolve.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree void *aligned = g_memdup2(data, size);
	g_autoptr(RawRecord) record = size ? raw_record_parse(aligned, size, "input", NULL) : NULL;
	g_autoptr(Folder) folder = NULL;
	g_autoptr(Profile) profile = NULL, again = NULL;
	g_autoptr(GString) text = NULL;
	struct name_store *names;
	const char *problem;

	if (!record)
		return 0;
	/* Input must not choose which files are opened. */
	for (guint i = 0; i < record->modules->len; i++)
		if (record->modules->pdata[i])
			*((struct raw_module *)record->modules->pdata[i])->build.path = '\0';
	folder = folder_open(NULL, g_getenv("FUZZ_NAMES"), NULL);
	names = name_store_new(folder, NULL);
	profile = resolve_record(record, names, NULL, &problem);
	name_store_free(names);
	text = profile_format(profile);
	again = profile_parse(text, "output", NULL);
	g_assert_nonnull(again);
	return 0;
}
