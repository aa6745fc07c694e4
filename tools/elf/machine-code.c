/* SPDX-License-Identifier: MIT */
#include "elf/machine-code.h"

#include <string.h>

#include "base/extent.h"
#include "base/sorted.h"
#include "base/text.h"

/* A jump cannot span more. */
#define MAX_CODE_SPAN (UINT64_C(1) << 30)
#define MAX_SLACK 128
#define MAX_SECTIONS_WITH_SLACK 64 /* since each costs a look at all the others */

static bool may_hold_addresses(const GElf_Shdr *header, const char *name)
{
	if (header->sh_type == SHT_PROGBITS)
		return !g_str_has_prefix(name, ".eh_frame") &&
		       !g_str_has_prefix(name, ".gcc_except_table");
	return header->sh_type == SHT_REL || header->sh_type == SHT_RELA ||
	       header->sh_type == SHT_DYNSYM ||
	       (header->sh_type >= SHT_INIT_ARRAY && header->sh_type <= SHT_PREINIT_ARRAY);
}

/* Up to the next section, in the same page. Past a writable one, the loader clears the page. */
static uint64_t slack_after(const struct machine_code *code, const GElf_Shdr *header,
			    uint64_t file_bytes)
{
	const uint64_t end = header->sh_addr + header->sh_size,
		       file_end = header->sh_offset + header->sh_size;
	uint64_t slack = MIN(round_up(end, PAGE_BYTES) - end, MAX_SLACK);
	GElf_Shdr other;

	if (header->sh_flags & SHF_WRITE || file_end > file_bytes ||
	    code->code->len > MAX_SECTIONS_WITH_SLACK)
		return 0;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(code->elf, section));)
		if (gelf_getshdr(section, &other) && other.sh_flags & SHF_ALLOC &&
		    other.sh_addr + other.sh_size > end)
			slack = MIN(slack, MAX(other.sh_addr, end) - end);
	return MIN(slack, file_bytes - file_end);
}

static void add_section(struct machine_code *code, Elf_Scn *section, bool with_data,
			uint64_t file_bytes)
{
	GElf_Shdr header;
	const char *name = elf_section_name(code->elf, section, &header);
	bool is_code = name && header.sh_type == SHT_PROGBITS && header.sh_flags & SHF_EXECINSTR;
	const Elf_Data *data;
	uint64_t slack;

	if (!name || !(header.sh_flags & SHF_ALLOC))
		return;
	code->is_writable |= is_code && header.sh_flags & SHF_WRITE;
	code->is_go |= !strcmp(name, GO_SECTION);
	if (code->is_32_bit &&
	    (!strcmp(name, ".got.plt") || (!strcmp(name, ".got") && !code->offset_table)))
		code->offset_table = header.sh_addr;
	if (!is_code && !(with_data && may_hold_addresses(&header, name)))
		return;
	slack = is_code ? slack_after(code, &header, file_bytes) : 0;
	data = elf_getdata_rawchunk(code->elf, (int64_t)header.sh_offset, header.sh_size + slack,
				    ELF_T_BYTE);
	if (data && data->d_buf && header.sh_addr + header.sh_size > header.sh_addr)
		g_array_append_vals(
			is_code ? code->code : code->data,
			(&(struct loaded_section){
				{ header.sh_addr, header.sh_size, data->d_buf, code->is_32_bit,
				  slack },
				name,
				code->has_fixed_address || header.sh_type != SHT_PROGBITS ||
					header.sh_flags & SHF_WRITE || code->is_32_bit }),
			1);
}

static int compare_sections(const void *a, const void *b)
{
	return COMPARE(((const struct code *)a)->address, ((const struct code *)b)->address);
}

/* Code that overlaps other code, or lies too far from it, is dropped. */
static void find_span(struct machine_code *code)
{
	for (guint i = 0; i < code->code->len; i++) {
		const struct code *content =
			&g_array_index(code->code, struct loaded_section, i).content;

		if (!i)
			code->start = content->address;
		if (content->address < code->start + code->size ||
		    content->address + content->size - code->start > MAX_CODE_SPAN)
			g_array_set_size(code->code, i);
		else
			code->size = content->address + content->size - code->start;
	}
}

struct machine_code *machine_code_read(const struct elf_file *file, bool with_data)
{
	struct machine_code *code = g_new(struct machine_code, 1);

	*code = (struct machine_code){
		.elf = elf_begin(file->fd, ELF_C_READ, NULL),
		.code = g_array_new(false, false, sizeof(struct loaded_section)),
		.data = g_array_new(false, false, sizeof(struct loaded_section)),
		.is_32_bit = file->header.e_machine == EM_386,
		.has_fixed_address = file->header.e_type == ET_EXEC,
	};
	for (Elf_Scn *section = NULL; (section = elf_nextscn(code->elf, section));)
		add_section(code, section, with_data, file->size);
	g_array_sort(code->code, compare_sections);
	g_array_sort(code->data, compare_sections);
	find_span(code);
	return code;
}

void machine_code_free(struct machine_code *code)
{
	if (!code)
		return;
	g_array_unref(code->code);
	g_array_unref(code->data);
	elf_end(code->elf);
	g_free(code);
}

const struct loaded_section *loaded_section_at(const GArray *sections, uint64_t address)
{
	guint count = COUNT_UP_TO(sections, struct loaded_section, address);
	const struct loaded_section *section =
		count ? &g_array_index(sections, struct loaded_section, count - 1) : NULL;

	return section && address - section->content.address < section->content.size ? section :
										       NULL;
}

const uint8_t *machine_code_at(const struct machine_code *code, uint64_t address, uint64_t size)
{
	const struct loaded_section *section = loaded_section_at(code->code, address);
	uint64_t offset = section ? address - section->content.address : 0;

	return section && size <= section->content.size - offset ? section->content.bytes + offset :
								   NULL;
}

bool machine_code_decode(const struct machine_code *code, uint64_t address,
			 struct instruction *instruction)
{
	const struct loaded_section *section = loaded_section_at(code->code, address);

	return section && instruction_decode(&section->content, address, instruction);
}
