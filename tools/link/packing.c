/* SPDX-License-Identifier: MIT */
#include "link/packing.h"

#include <string.h>

#include "elf/relocations.h"

/* A linker packs them for any C library, and an older one then refuses the program or crashes. */
static bool check_c_library(const struct linker_line *line, GError **error)
{
	g_autofree char *path = line_find_file(line, "libc.so.6");
	g_autoptr(ElfFile) file = path ? elf_file_open(path, NULL) : NULL;

	if (!file)
		return fail(error, "its library paths have no glibc");
	return relocations_can_be_unpacked_by(file) ||
	       fail(error, "%s is older than glibc 2.36", path);
}

bool packing_is_possible(const struct linker_line *line, const struct linker *linker,
			 const char *version, GError **error)
{
	if (!linker->packs_since)
		return fail(error, "%s cannot pack them", linker->name);
	if (strverscmp(version, linker->packs_since) < 0)
		return fail(error, "that needs %s %s, and this is %s", linker->name,
			    linker->packs_since, version);
	return check_c_library(line, error);
}
