/* SPDX-License-Identifier: MIT */
#include "elf/tables.h"

#include <string.h>

#include "base/extent.h"
#include "base/sorted.h"
#include "base/text.h"

#define WORD_BYTES 8
#define MAX_GAP_BYTES 32 /* between the functions of a table that has no symbol */

static void add_slot(GArray *slots, struct slot slot, uint64_t low)
{
	if (slot.value - low <= UINT32_MAX)
		g_array_append_val(slots, slot);
}

static void add_words(GArray *slots, uint64_t address, const Elf_Data *data, uint64_t low)
{
	for (size_t i = -address % WORD_BYTES;
	     data && data->d_buf && i + WORD_BYTES <= data->d_size; i += WORD_BYTES) {
		struct slot slot = { address + i, 0 };

		memcpy(&slot.value, (const uint8_t *)data->d_buf + i, WORD_BYTES);
		add_slot(slots, slot, low);
	}
}

static void add_relocations(GArray *slots, Elf_Data *relocations, Elf_Data *symbols, uint64_t low)
{
	GElf_Rela entry;

	for (int i = 0; relocations && gelf_getrela(relocations, i, &entry); i++) {
		GElf_Sym symbol = { 0 };

		if (GELF_R_SYM(entry.r_info))
			gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol);
		add_slot(
			slots,
			(struct slot){ entry.r_offset, symbol.st_value + (uint64_t)entry.r_addend },
			low);
	}
}

static int compare_slots(const void *a, const void *b)
{
	return COMPARE(((const struct slot *)a)->address, ((const struct slot *)b)->address);
}

/* Relocations come last, so that theirs is the value that is found. */
GArray *slots_read(const struct elf_file *file, uint64_t low)
{
	GArray *slots = g_array_new(false, false, sizeof(struct slot));
	GElf_Shdr header;

	/* What can be loaded anywhere has addresses only where the loader can write. */
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));)
		if (gelf_getshdr(scn, &header) && (header.sh_flags & SHF_ALLOC) &&
		    !(header.sh_flags & SHF_EXECINSTR) &&
		    ((header.sh_flags & SHF_WRITE) ||
		     (file->header.e_type == ET_EXEC && header.sh_type == SHT_PROGBITS)))
			add_words(slots, header.sh_addr, elf_rawdata(scn, NULL), low);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));)
		if (gelf_getshdr(scn, &header) && (header.sh_flags & SHF_ALLOC) &&
		    header.sh_type == SHT_RELA)
			add_relocations(slots, elf_getdata(scn, NULL),
					elf_getdata(elf_getscn(file->elf, header.sh_link), NULL),
					low);
	g_array_sort(slots, compare_slots);
	return slots;
}

uint64_t slots_value_at(const GArray *slots, uint64_t address)
{
	guint count = COUNT_UP_TO(slots, struct slot, address);
	const struct slot *slot = count ? &g_array_index(slots, struct slot, count - 1) : NULL;

	return slot && slot->address == address ? slot->value : 0;
}

uint32_t tables_find(const GArray *tables, uint64_t address)
{
	guint count = COUNT_UP_TO(tables, struct table, address);
	const struct table *table = count ? &g_array_index(tables, struct table, count - 1) : NULL;

	return table && address - table->address < table->size ? count - 1 : NONE;
}

void tables_add_slot(GArray *tables, const struct symbol_table *symbols, uint64_t address)
{
	struct table *last =
		tables->len ? &g_array_index(tables, struct table, tables->len - 1) : NULL;
	struct table table = { address, WORD_BYTES };
	const struct variable *variable;

	if (last && address - last->address < last->size)
		return;
	variable = symbol_table_variable_at(symbols, address);
	if (variable && (!last || variable->address > last->address))
		table = (struct table){ variable->address, variable->size };
	if (!variable && last && address - (last->address + last->size) < MAX_GAP_BYTES &&
	    !symbol_table_variable_at(symbols, last->address))
		last->size = address + WORD_BYTES - last->address;
	else
		g_array_append_val(tables, table);
}
