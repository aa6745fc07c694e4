/* SPDX-License-Identifier: MIT */
#include "elf/likeness.h"

#include "elf/frames.h"
#include "elf/symbols.h"

static Elf_Scn *next_loaded(const struct elf_file *file, Elf_Scn *section, GElf_Shdr *header)
{
	while ((section = elf_nextscn(file->elf, section)))
		if (gelf_getshdr(section, header) && header->sh_flags & SHF_ALLOC)
			break;
	return section;
}

bool is_separate_debug_file(const struct elf_file *file)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = next_loaded(file, section, &header));)
		if (header.sh_flags & SHF_EXECINSTR && header.sh_type != SHT_NOBITS)
			return false;
	return elf_file_section(file, SHT_SYMTAB, &header);
}

static bool sections_agree(const struct elf_file *a, const struct elf_file *b)
{
	for (Elf_Scn *of_a = NULL, *of_b = NULL;;) {
		GElf_Shdr in_a, in_b;

		of_a = next_loaded(a, of_a, &in_a);
		of_b = next_loaded(b, of_b, &in_b);
		if (!of_a || !of_b)
			return !of_a && !of_b;
		if (in_a.sh_addr != in_b.sh_addr || in_a.sh_size != in_b.sh_size)
			return false;
	}
}

static bool has_symbol(const struct symbol_table *symbols, const struct symbol *wanted)
{
	const struct symbol *group = symbol_table_starting_at(symbols, wanted->address);

	for (size_t i = group ? symbol_table_group_size(symbols, group) : 0; i--;)
		if (group[i].size == wanted->size)
			return true;
	return false;
}

static bool exports_agree(const struct symbol_table *symbols, const struct elf_file *module)
{
	g_autoptr(SymbolTable) exports = symbol_table_read(module, SHT_DYNSYM);

	for (guint i = 0; exports && i < exports->symbols->len; i++) {
		const struct symbol *symbol = &g_array_index(exports->symbols, struct symbol, i);

		if (symbol->size && !symbol->imported && !has_symbol(symbols, symbol))
			return false;
	}
	return true;
}

/* In assembly a symbol may hold several entries, or an entry several symbols, but none cross. */
static bool frames_agree(const struct symbol_table *symbols, const struct elf_file *module)
{
	g_autoptr(GArray) frames = frames_read(module);

	for (guint i = 0; i < frames->len; i++) {
		const struct frame_entry *frame = &g_array_index(frames, struct frame_entry, i);
		const uint64_t start = frame->address, end = start + frame->size;
		const struct symbol *first = symbol_table_holding(symbols, start);
		const struct symbol *last = symbol_table_holding(symbols, end - 1);

		if (frame->size && first != last && !frame->is_signal_frame &&
		    ((first && first->address != start) ||
		     (last && last->address + last->size != end)))
			return false;
	}
	return true;
}

bool debug_file_fits(const struct elf_file *debug_file, const struct elf_file *module)
{
	g_autoptr(SymbolTable) symbols = NULL;

	if (debug_file->header.e_entry != module->header.e_entry ||
	    !sections_agree(debug_file, module))
		return false;
	symbols = symbol_table_read(debug_file, SHT_SYMTAB);
	return symbols && exports_agree(symbols, module) && frames_agree(symbols, module);
}
