/* SPDX-License-Identifier: MIT */
#include "elf/code-sections.h"

#include <string.h>

#include "base/sorted.h"
#include "base/text.h"

static bool is_fixed_code(const char *name)
{
	return !strcmp(name, ".init") || !strcmp(name, ".fini") || !strcmp(name, ".iplt") ||
	       g_str_has_prefix(name, ".plt");
}

/* A header may claim any size; only bytes that the file really has count. */
static bool holds_code(const struct elf_file *file, const GElf_Shdr *header)
{
	return (header->sh_flags & SHF_EXECINSTR) && header->sh_type == SHT_PROGBITS &&
	       header->sh_addr <= UINT64_MAX - UINT32_MAX && header->sh_size <= INT32_MAX &&
	       header->sh_offset <= file->size && header->sh_size <= file->size - header->sh_offset;
}

static int compare_sections(const void *a, const void *b)
{
	return COMPARE(((const struct code_section *)a)->start,
		       ((const struct code_section *)b)->start);
}

void code_sections_read(struct code_sections *sections, const struct elf_file *file)
{
	GElf_Shdr header;

	*sections = (struct code_sections){
		g_array_new(false, false, sizeof(struct code_section)),
		g_array_new(false, false, sizeof(struct extent)), UINT64_MAX, 0,
		elf_file_next_section(file, NULL, ".note.gnu.gold-version")
	};
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		const char *name = elf_section_name(file->elf, scn, &header);
		struct code_section section;

		if (!name || !header.sh_size || !holds_code(file, &header))
			continue;
		section = (struct code_section){ header.sh_addr, header.sh_addr + header.sh_size,
						 g_intern_string(name) };
		if (!strcmp(name, ".fini"))
			sections->fini_address = section.start;
		if (is_fixed_code(name))
			g_array_append_vals(
				sections->fixed_code,
				(&(struct extent){ NONE, header.sh_addr, header.sh_size }), 1);
		else
			g_array_append_val(sections->all, section);
	}
	g_array_sort(sections->all, compare_sections);
	if (sections->all->len)
		sections->text_start = g_array_index(sections->all, struct code_section, 0).start;
}

void code_sections_clear(struct code_sections *sections)
{
	g_clear_pointer(&sections->all, g_array_unref);
	g_clear_pointer(&sections->fixed_code, g_array_unref);
}

const struct code_section *code_section_at(const struct code_sections *sections, uint64_t address)
{
	guint count = COUNT_UP_TO(sections->all, struct code_section, address);
	const struct code_section *section =
		count ? &g_array_index(sections->all, struct code_section, count - 1) : NULL;

	return section && address < section->end ? section : NULL;
}
