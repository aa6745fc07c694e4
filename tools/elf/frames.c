/* SPDX-License-Identifier: MIT */
#include "elf/frames.h"

#include <elfutils/libdw.h>
#include <string.h>

/* Compilers write the address as four bytes relative to themselves. Any other matches no function.
 */
GArray *frames_read(const struct elf_file *file)
{
	GArray *entries = g_array_new(false, false, sizeof(struct frame_entry));
	Elf_Scn *section = elf_file_next_section(file, NULL, ".eh_frame");
	Elf_Data *data = elf_rawdata(section, NULL);
	Dwarf_CFI_Entry entry;
	GElf_Shdr header;

	if (!data || !data->d_buf || !gelf_getshdr(section, &header))
		return entries;
	for (Dwarf_Off offset = 0, next;
	     !dwarf_next_cfi(file->header.e_ident, data, true, offset, &next, &entry);
	     offset = next) {
		struct frame_entry frame;
		int32_t distance;

		if (dwarf_cfi_cie_p(&entry) ||
		    entry.fde.end - entry.fde.start < (long)sizeof(distance))
			continue;
		memcpy(&distance, entry.fde.start, sizeof(distance));
		frame.address =
			header.sh_addr +
			(uint64_t)(entry.fde.start - (const uint8_t *)data->d_buf + distance);
		frame.family = entry.fde.CIE_pointer;
		g_array_append_val(entries, frame);
	}
	return entries;
}
