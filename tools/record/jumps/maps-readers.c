/* SPDX-License-Identifier: MIT */
#include "record/jumps/maps-readers.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "elf/file.h"
#include "record/preload.h"

GHashTable *maps_readers_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool mentions_maps(const Elf_Data *data)
{
	static const char *const signs[] = { "/maps", "/smaps" };

	for (size_t i = 0; data && data->d_buf && i < G_N_ELEMENTS(signs); i++)
		if (memmem(data->d_buf, data->d_size, signs[i], strlen(signs[i]) + 1))
			return true;
	return false;
}

static bool may_read_maps(const char *path)
{
	g_autoptr(ElfFile) file = elf_file_open(path, NULL);
	bool has_data = false;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; file && (section = elf_nextscn(file->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_PROGBITS ||
		    (header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC)
			continue;
		if (mentions_maps(elf_rawdata(section, NULL)))
			return true;
		has_data = true;
	}
	return !has_data;
}

bool maps_readers_have(GHashTable *known, const struct code_mapping *mapping, pid_t process)
{
	/* These read it for addresses and permissions, and not for names. */
	static char *const harmless[] = { "*/libc.so*", "*/libc-2.*.so", "*/" PART_AGENT "/*",
					  NULL };
	g_autofree char *readable = NULL, *key = NULL;
	struct stat status;
	void *answer;

	if (text_matches_any(mapping->path, harmless))
		return false;
	readable = code_mapping_find_file(mapping, process);
	if (!readable || stat(readable, &status))
		return true;
	key = code_mapping_version(mapping, &status);
	if (!g_hash_table_lookup_extended(known, key, NULL, &answer)) {
		answer = GINT_TO_POINTER(may_read_maps(readable));
		g_hash_table_insert(known, g_steal_pointer(&key), answer);
	}
	return answer;
}
