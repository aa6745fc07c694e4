/* SPDX-License-Identifier: MIT */
#include "elf/code-layout.h"

#include <sys/stat.h>

#include "elf/file.h"

/* A segment with code may hold constants too, as gold's do. */
static void narrow_to_sections(const struct elf_file *file, struct code_layout *layout)
{
	uint64_t start = UINT64_MAX, end = 0;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR) ||
		    header.sh_addr - layout->address >= layout->size)
			continue;
		start = MIN(start, header.sh_addr - layout->address);
		end = MAX(end,
			  header.sh_addr - layout->address + MIN(header.sh_size, layout->size));
	}
	if (start < end)
		*layout = (struct code_layout){ layout->address + start, layout->offset + start,
						MIN(end, layout->size) - start };
}

bool code_layout_read(const char *path, struct code_layout *layout)
{
	g_autoptr(ElfFile) file = elf_file_open(path, NULL);
	struct stat status;
	GElf_Phdr segment;

	*layout = (struct code_layout){ 0 };
	if (!file || fstat(file->fd, &status))
		return false;
	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X) ||
		    segment.p_offset > (uint64_t)status.st_size ||
		    segment.p_filesz > (uint64_t)status.st_size - segment.p_offset ||
		    segment.p_offset < layout->offset + layout->size)
			continue;
		if (!layout->size)
			*layout = (struct code_layout){ segment.p_vaddr, segment.p_offset, 0 };
		layout->size = segment.p_offset + segment.p_filesz - layout->offset;
	}
	narrow_to_sections(file, layout);
	return layout->size;
}
