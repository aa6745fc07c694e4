/* SPDX-License-Identifier: MIT */
/* A file of kept names may hold anything. */
#include <string.h>

#include "store/names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
	struct name_store *store = name_store_new(NULL, NULL);
	struct build_names *names =
		name_store_build(store, &(struct build){ .path = "", .id = "00" });

	build_names_parse(names, input);
	for (uint64_t address = 0x800000; address < 0x800080; address++)
		for (const struct function_name *const *frame = build_names_frames(names, address);
		     *frame; frame++)
			g_assert_true(strlen((*frame)->symbol) > 0);
	name_store_free(store);
	return 0;
}
