/* SPDX-License-Identifier: MIT */
/* libdw finds the entries, but leaves their encoded fields to us. */
#include "elf/frames.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#include "elf/compression.h"

#define FORMAT_BITS 0x0f
#define BASE_BITS 0x70

/* Reading past the end gives zeros. */
struct cursor {
	const uint8_t *next, *end;
	uint64_t shift; /* from a pointer to the address of the byte */
	size_t word_bytes;
};

struct family {
	Dwarf_Off offset;
	uint8_t address_encoding, handlers_encoding;
	bool has_sized_data, is_signal_frame;
};

static uint64_t take_bytes(struct cursor *cursor, size_t size, bool is_signed)
{
	const unsigned int unused = 64 - 8 * (unsigned int)size;
	uint64_t value = 0;

	if ((size_t)(cursor->end - cursor->next) < size) {
		cursor->next = cursor->end;
		return 0;
	}
	memcpy(&value, cursor->next, size);
	cursor->next += size;
	return is_signed ? (uint64_t)((int64_t)(value << unused) >> unused) : value;
}

static uint8_t take_byte(struct cursor *cursor)
{
	return (uint8_t)take_bytes(cursor, 1, false);
}

static uint64_t take_leb(struct cursor *cursor)
{
	uint64_t value = 0;
	uint8_t byte = 0x80;

	for (unsigned int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = take_byte(cursor);
		value |= (uint64_t)(byte & 0x7f) << shift;
	}
	return value;
}

static uint64_t take_encoded(struct cursor *cursor, uint8_t encoding)
{
	const unsigned int format = encoding & FORMAT_BITS & ~DW_EH_PE_signed;
	uint64_t place = (uintptr_t)cursor->next + cursor->shift, value;

	if (encoding == DW_EH_PE_omit || format > DW_EH_PE_udata8)
		return 0;
	if (format == DW_EH_PE_uleb128)
		value = take_leb(cursor);
	else
		value = take_bytes(cursor, format ? 1u << (format - 1) : cursor->word_bytes,
				   encoding & DW_EH_PE_signed);
	return value && (encoding & BASE_BITS) == DW_EH_PE_pcrel ? place + value : value;
}

static struct cursor cursor_in(const struct elf_file *file, const Elf_Data *data, uint64_t address)
{
	return (struct cursor){ data->d_buf, (const uint8_t *)data->d_buf + data->d_size,
				address - (uintptr_t)data->d_buf,
				file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4 };
}

static struct family read_family(const struct elf_file *file, Elf_Data *data,
				 bool is_for_exceptions, Dwarf_Off offset)
{
	struct family family = { offset, DW_EH_PE_absptr, DW_EH_PE_omit, false, false };
	struct cursor cursor = cursor_in(file, data, 0);
	Dwarf_CFI_Entry entry;
	Dwarf_Off next;

	if (dwarf_next_cfi(file->header.e_ident, data, is_for_exceptions, offset, &next, &entry) ||
	    !dwarf_cfi_cie_p(&entry) || *entry.cie.augmentation != 'z' ||
	    !entry.cie.augmentation_data)
		return family;
	cursor.next = entry.cie.augmentation_data;
	family.has_sized_data = true;
	for (const char *letter = entry.cie.augmentation; *letter; letter++) {
		if (*letter == 'R')
			family.address_encoding = take_byte(&cursor);
		else if (*letter == 'L')
			family.handlers_encoding = take_byte(&cursor);
		else if (*letter == 'P')
			take_encoded(&cursor, take_byte(&cursor));
		family.is_signal_frame |= *letter == 'S';
	}
	return family;
}

/* No rule of its own applies at its first byte. */
static bool starts_plainly(struct cursor *rules)
{
	uint8_t first = take_byte(rules);

	return first == DW_CFA_nop || (first & 0xc0) == DW_CFA_advance_loc ||
	       (first >= DW_CFA_advance_loc1 && first <= DW_CFA_advance_loc4);
}

static struct frame_entry read_entry(struct cursor cursor, const struct family *family)
{
	struct frame_entry frame = { .address = take_encoded(&cursor, family->address_encoding),
				     .family = family->offset,
				     .is_signal_frame = family->is_signal_frame };

	frame.size = take_encoded(&cursor, family->address_encoding & FORMAT_BITS);
	if (family->has_sized_data) {
		uint64_t size = take_leb(&cursor);
		struct cursor data = cursor;

		cursor.next += MIN(size, (uint64_t)(cursor.end - cursor.next));
		data.end = cursor.next;
		frame.handlers = take_encoded(&data, family->handlers_encoding);
	}
	frame.starts_plainly = starts_plainly(&cursor);
	return frame;
}

static void add_entries(GArray *entries, const struct elf_file *file, Elf_Scn *section,
			bool is_for_exceptions)
{
	Elf_Data *data = elf_getdata(section, NULL);
	struct family family = { .offset = (Dwarf_Off)-1 };
	Dwarf_CFI_Entry entry;
	GElf_Shdr header;

	if (!data || !data->d_buf || !gelf_getshdr(section, &header))
		return;
	for (Dwarf_Off offset = 0, next;
	     !dwarf_next_cfi(file->header.e_ident, data, is_for_exceptions, offset, &next, &entry);
	     offset = next) {
		struct cursor cursor = cursor_in(file, data, header.sh_addr);
		struct frame_entry frame;

		if (dwarf_cfi_cie_p(&entry))
			continue;
		if (family.offset != entry.fde.CIE_pointer)
			family = read_family(file, data, is_for_exceptions, entry.fde.CIE_pointer);
		cursor.next = entry.fde.start;
		cursor.end = entry.fde.end;
		frame = read_entry(cursor, &family);
		g_array_append_val(entries, frame);
	}
}

GArray *frames_read(const struct elf_file *file)
{
	GArray *entries = g_array_new(false, false, sizeof(struct frame_entry));

	add_entries(entries, file, elf_file_next_section(file, NULL, ".eh_frame"), true);
	return entries;
}

void frames_add_debugging(GArray *entries, const struct elf_file *file)
{
	Elf_Scn *section = elf_file_next_section(file, NULL, ".debug_frame");

	if (section && section_expand(file, section, NULL))
		add_entries(entries, file, section, false);
}

static void add_landing_pads(struct cursor table, uint64_t function, GArray *pads)
{
	uint8_t encoding = take_byte(&table);
	uint64_t base = encoding == DW_EH_PE_omit ? function : take_encoded(&table, encoding), size;

	if (take_byte(&table) != DW_EH_PE_omit)
		take_leb(&table); /* where the types are */
	encoding = take_byte(&table);
	size = take_leb(&table);
	table.end = table.next + MIN(size, (uint64_t)(table.end - table.next));
	while (table.next < table.end) {
		uint64_t pad;

		take_encoded(&table, encoding); /* the start and the size of some calls */
		take_encoded(&table, encoding);
		pad = take_encoded(&table, encoding);
		take_leb(&table);
		if (pad)
			g_array_append_vals(pads, &(uint64_t){ base + pad }, 1);
	}
}

void frames_find_landing_pads(const GArray *entries, const struct elf_file *file, GArray *pads)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const char *name = elf_section_name(file->elf, section, &header);
		const Elf_Data *data = name && g_str_has_prefix(name, ".gcc_except_table") ?
					       elf_rawdata(section, NULL) :
					       NULL;

		for (guint i = 0; data && data->d_buf && i < entries->len; i++) {
			const struct frame_entry *frame =
				&g_array_index(entries, struct frame_entry, i);
			struct cursor table = cursor_in(file, data, header.sh_addr);

			if (frame->handlers - header.sh_addr >= data->d_size)
				continue;
			table.next += frame->handlers - header.sh_addr;
			add_landing_pads(table, frame->address, pads);
		}
	}
}
