/* SPDX-License-Identifier: MIT */
#include "elf/relocations.h"

#include <string.h>

static bool is_relative(const struct elf_file *file, const GElf_Rela *relocation)
{
	const uint64_t type = GELF_R_TYPE(relocation->r_info);

	return (file->header.e_machine == EM_X86_64 && type == R_X86_64_RELATIVE) ||
	       (file->header.e_machine == EM_386 && type == R_386_RELATIVE) ||
	       (file->header.e_machine == EM_AARCH64 && type == R_AARCH64_RELATIVE);
}

static bool read_relocation(Elf_Data *data, const GElf_Shdr *header, int index, GElf_Rela *found)
{
	GElf_Rel plain;

	if (header->sh_type == SHT_RELA)
		return gelf_getrela(data, index, found);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*found = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

/* Packed, the relative ones take about a word for each stretch of as many words as that has bits.
 */
static uint64_t saving_in(const struct elf_file *file, Elf_Scn *section, const GElf_Shdr *header)
{
	const uint64_t word = gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section, NULL);
	uint64_t before = 0, after = 0, last_stretch = UINT64_MAX;
	GElf_Rela each;

	for (int i = 0; data && word && read_relocation(data, header, i, &each); i++) {
		const uint64_t stretch = each.r_offset / (word * word * CHAR_BIT);

		if (!is_relative(file, &each))
			continue;
		before += word * (header->sh_type == SHT_RELA ? 3 : 2);
		after += stretch != last_stretch ? word : 0;
		last_stretch = stretch;
	}
	return before - after;
}

bool relocations_are_in(const GElf_Shdr *header)
{
	return header->sh_flags & SHF_ALLOC &&
	       (header->sh_type == SHT_RELA || header->sh_type == SHT_REL ||
		header->sh_type == SHT_RELR);
}

static Elf_Scn *next_table(const struct elf_file *file, Elf_Scn *section, GElf_Shdr *header)
{
	while ((section = elf_nextscn(file->elf, section)))
		if (gelf_getshdr(section, header) && relocations_are_in(header) &&
		    header->sh_offset <= file->size && header->sh_size <= file->size)
			break;
	return section;
}

struct relocations relocations_find(const struct elf_file *file)
{
	uint64_t start = UINT64_MAX, end = 0;
	GElf_Shdr header;

	for (Elf_Scn *table = NULL; (table = next_table(file, table, &header));) {
		start = MIN(start, header.sh_offset);
		end = MAX(end, header.sh_offset + header.sh_size);
	}
	return start < end ? (struct relocations){ start, end - start } : (struct relocations){ 0 };
}

uint64_t relocations_packing_saves(const struct elf_file *file)
{
	uint64_t saving = 0;
	GElf_Shdr header;

	for (Elf_Scn *table = NULL; (table = next_table(file, table, &header));)
		saving += header.sh_type == SHT_RELR ? 0 : saving_in(file, table, &header);
	return saving;
}

/* It says so by defining a symbol version. */
bool relocations_can_be_unpacked_by(const struct elf_file *glibc)
{
	static const char version[] = "GLIBC_ABI_DT_RELR";
	Elf_Data *names = elf_getdata(elf_file_next_section(glibc, NULL, ".dynstr"), NULL);

	return names && names->d_buf &&
	       memmem(names->d_buf, names->d_size, version, sizeof(version));
}
