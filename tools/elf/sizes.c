/* SPDX-License-Identifier: MIT */
#include "elf/sizes.h"

#include "elf/relocations.h"

struct image_sizes image_sizes_read(const struct elf_file *file)
{
	struct image_sizes sizes = { 0 };
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC))
			continue;
		if (header.sh_flags & SHF_EXECINSTR)
			sizes.code += header.sh_size;
		else if (relocations_are_in(&header))
			sizes.relocations += header.sh_size;
		else if (header.sh_flags & SHF_WRITE)
			sizes.writable += header.sh_size;
		else
			sizes.read_only += header.sh_size;
	}
	return sizes;
}
