/* SPDX-License-Identifier: MIT */
/*
 * Assembly can call anything a function, a table in .text too, and a trap there
 * would change the program's data. So a symbol's type is not enough. It must lie
 * in an executable section and in no object, and show one sign of being code: it
 * ends as a function does, it has unwind information, or something calls it.
 */
#include "elf/entries.h"

#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

#include "elf/ranges.h"

#define CODE_FLAGS (SHF_ALLOC | SHF_EXECINSTR)

struct section {
	uint64_t address, size;
	const uint8_t *bytes;
};

struct machine_code {
	Elf *elf; /* a handle of our own, so that the bytes are freed with it */
	GArray *sections;
};

struct machine_code *machine_code_read(const struct elf_file *file)
{
	struct machine_code *code = g_new(struct machine_code, 1);
	GElf_Shdr header;

	code->elf = elf_begin(file->fd, ELF_C_READ, NULL);
	code->sections = g_array_new(false, false, sizeof(struct section));
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(code->elf, scn));) {
		const Elf_Data *data;

		if (!gelf_getshdr(scn, &header) || header.sh_type != SHT_PROGBITS ||
		    (header.sh_flags & CODE_FLAGS) != CODE_FLAGS)
			continue;
		data = elf_rawdata(scn, NULL);
		if (data && data->d_buf)
			g_array_append_vals(
				code->sections,
				(&(struct section){ header.sh_addr, data->d_size, data->d_buf }),
				1);
	}
	return code;
}

void machine_code_free(struct machine_code *code)
{
	g_array_unref(code->sections);
	elf_end(code->elf);
	g_free(code);
}

const uint8_t *machine_code_at(const struct machine_code *code, uint64_t address, uint64_t size)
{
	for (guint i = 0; i < code->sections->len; i++) {
		const struct section *section = &g_array_index(code->sections, struct section, i);
		uint64_t offset = address - section->address;

		if (offset < section->size && size <= section->size - offset)
			return section->bytes + offset;
	}
	return NULL;
}

static GArray *find_objects(const struct machine_code *code, const struct elf_file *named)
{
	GArray *objects = ranges_new();
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(elf_file_section(named, SHT_SYMTAB, &header), NULL);
	GElf_Sym symbol;

	for (int i = 1; data && gelf_getsym(data, i, &symbol); i++)
		if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size &&
		    machine_code_at(code, symbol.st_value, symbol.st_size))
			ranges_add(objects, symbol.st_value, symbol.st_value + symbol.st_size, 0,
				   objects);
	ranges_sort(objects);
	return objects;
}

/* Whether the last `length` bytes are an offset that leads to code. */
static bool leads_to_code(const struct machine_code *code, const uint8_t *end, uint64_t address,
			  size_t length)
{
	int32_t offset = (end[-1] ^ 0x80) - 0x80; /* a signed byte */

	if (length == sizeof(offset))
		memcpy(&offset, end - length, length);
	return machine_code_at(code, address + (uint64_t)(int64_t)offset, 1);
}

static bool ends_like_code(const struct machine_code *code, const struct entry *entry)
{
	const uint8_t *bytes = machine_code_at(code, entry->address, entry->size), *end;
	uint64_t size = bytes ? entry->size : 0;

	while (size && (bytes[size - 1] == 0xcc || bytes[size - 1] == 0x90)) /* padding */
		size--;
	if (!size)
		return false;
	end = bytes + size;
	if (end[-1] == 0xc3) /* ret */
		return true;
	if (size >= 5 && (end[-5] == 0xe8 || end[-5] == 0xe9) && /* call, jmp */
	    leads_to_code(code, end, entry->address + size, 4))
		return true;
	return size >= 2 &&
	       ((end[-2] == 0x0f && end[-1] == 0x0b) || /* ud2 */
		(end[-2] == 0xff && (end[-1] & 0xf8) == 0xe0) || /* jmp *%reg */
		(end[-2] == 0xeb && leads_to_code(code, end, entry->address + size, 1)));
}

static bool has_unwind_information(Dwarf_CFI *frames, uint64_t address)
{
	Dwarf_Frame *frame = NULL;
	bool found = frames && !dwarf_cfi_addrframe(frames, address, &frame);

	free(frame);
	return found;
}

/* The linker makes these, and no order can move them. mold gives its PLT stubs symbols. */
static bool is_fixed(const char *symbol)
{
	return !strcmp(symbol, "_init") || !strcmp(symbol, "_fini") ||
	       g_str_has_suffix(symbol, "$plt") || g_str_has_suffix(symbol, "$pltgot");
}

/* Takes from `unproven` the addresses that a call leads to. */
static void remove_called(const struct machine_code *code, GHashTable *unproven)
{
	for (guint i = 0; i < code->sections->len && g_hash_table_size(unproven); i++) {
		const struct section *section = &g_array_index(code->sections, struct section, i);
		const uint8_t *end = section->bytes + section->size;

		for (const uint8_t *at = section->bytes;
		     (at = memchr(at, 0xe8, (size_t)(end - at))) && end - at >= 5; at++) {
			uint64_t next = section->address + (uint64_t)(at - section->bytes) + 5;
			int32_t offset;

			memcpy(&offset, at + 1, sizeof(offset));
			g_hash_table_remove(unproven,
					    &(uint64_t){ next + (uint64_t)(int64_t)offset });
		}
	}
}

static GArray *find_candidates(const struct machine_code *code, const struct elf_file *named,
			       const struct symbol_table *table, GPtrArray *doubtful)
{
	g_autoptr(GArray) objects = find_objects(code, named);
	GArray *entries = g_array_new(false, false, sizeof(struct entry));

	for (size_t i = 0, count; i < table->symbols->len; i += count) {
		const struct symbol *group = &g_array_index(table->symbols, struct symbol, i);
		const uint8_t *bytes = machine_code_at(code, group->address, 1);
		struct entry entry = { group->address, 0, group->name, bytes ? *bytes : 0 };

		count = symbol_table_group_size(table, group);
		for (size_t j = 0; j < count; j++)
			entry.size = MAX(entry.size, group[j].size);
		if (group->imported || !group->address || is_fixed(entry.symbol))
			continue;
		if (bytes && !ranges_find(objects, entry.address))
			g_array_append_val(entries, entry);
		else
			g_ptr_array_add(doubtful, (char *)entry.symbol);
	}
	return entries;
}

/* Unwind information is in .eh_frame, or else with the DWARF, as Go has it. */
static void find_unproven(const struct machine_code *code, const struct elf_file *named,
			  GArray *candidates, GHashTable *unproven)
{
	Dwarf_CFI *frames = dwarf_getcfi_elf(code->elf);
	Dwarf *dwarf = dwarf_begin_elf(named->elf, DWARF_C_READ, NULL);

	for (guint i = 0; i < candidates->len; i++) {
		struct entry *entry = &g_array_index(candidates, struct entry, i);

		if (!ends_like_code(code, entry) && !symbol_is_startup_code(entry->symbol) &&
		    !has_unwind_information(frames, entry->address) &&
		    !has_unwind_information(dwarf_getcfi(dwarf), entry->address))
			g_hash_table_add(unproven, &entry->address);
	}
	dwarf_end(dwarf);
	dwarf_cfi_end(frames);
}

GArray *entries_find(const struct machine_code *code, const struct elf_file *named,
		     const struct symbol_table *symbols, GPtrArray *doubtful)
{
	g_autoptr(GArray) candidates = find_candidates(code, named, symbols, doubtful);
	g_autoptr(GHashTable) unproven = g_hash_table_new(g_int64_hash, g_int64_equal);
	GArray *entries = g_array_sized_new(false, false, sizeof(struct entry), candidates->len);

	find_unproven(code, named, candidates, unproven);
	remove_called(code, unproven);
	for (guint i = 0; i < candidates->len; i++) {
		const struct entry *entry = &g_array_index(candidates, struct entry, i);

		if (g_hash_table_contains(unproven, &entry->address))
			g_ptr_array_add(doubtful, (char *)entry->symbol);
		else
			g_array_append_vals(entries, entry, 1);
	}
	return entries;
}
