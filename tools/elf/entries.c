/* SPDX-License-Identifier: MIT */
/*
 * Assembly can call anything a function, a table in .text too, and a jump or a trap
 * there would change the program's data. So a symbol's type proves nothing. An unwind
 * entry that starts at it does, and so does being where every program starts.
 */
#include "elf/entries.h"

#include <string.h>

#include "base/extent.h"
#include "base/sorted.h"
#include "base/text.h"
#include "elf/frames.h"

/* The linker makes these, and no order can move them. mold gives its PLT stubs symbols. */
static bool is_fixed(const struct loaded_section *section, const char *symbol)
{
	return g_str_has_prefix(section->name, ".plt") || !strcmp(section->name, ".iplt") ||
	       !strcmp(section->name, ".init") || !strcmp(section->name, ".fini") ||
	       (symbol &&
		(g_str_has_suffix(symbol, "$plt") || g_str_has_suffix(symbol, "$pltgot")));
}

static void add_entry(GArray *entries, const struct machine_code *code, struct entry entry)
{
	const struct loaded_section *section = loaded_section_at(code->code, entry.address);
	const struct entry *last = entries->len ? entry_at(entries, entries->len - 1) : NULL;

	if (section && !is_fixed(section, entry.symbol) && (!last || last->address < entry.address))
		g_array_append_val(entries, entry);
}

/* A label on padding only marks where some code begins or ends. */
static bool is_marker(const struct machine_code *code, const struct symbol *symbol)
{
	struct instruction first;

	return symbol->is_label && machine_code_decode(code, symbol->address, &first) &&
	       first.is_padding;
}

static void add_symbols(GArray *entries, const struct machine_code *code,
			const struct symbol_table *table, uint64_t entry_point)
{
	for (size_t i = 0, count; i < table->symbols->len; i += count) {
		const struct symbol *group = &g_array_index(table->symbols, struct symbol, i);
		struct entry entry = { .address = group->address, .symbol = group->name };

		count = symbol_table_group_size(table, group);
		for (size_t j = 0; j < count; j++) {
			entry.size = MAX(entry.size, group[j].size);
			entry.has_label |= group[j].has_label;
		}
		entry.has_return_address =
			entry.address != entry_point &&
			(symbol_is_startup_code(entry.symbol) || !strcmp(entry.symbol, "main"));
		entry.is_code = entry.has_return_address || entry.address == entry_point;
		if (!group->imported && !is_marker(code, group))
			add_entry(entries, code, entry);
	}
}

static int compare_frames(const void *a, const void *b)
{
	return COMPARE(((const struct frame_entry *)a)->address,
		       ((const struct frame_entry *)b)->address);
}

static void apply_frames(GArray *entries, const GArray *frames)
{
	for (guint i = 0, next = 0; i < frames->len; i++) {
		const struct frame_entry *frame = &g_array_index(frames, struct frame_entry, i);
		struct entry *entry;

		while (next < entries->len && entry_at(entries, next)->address < frame->address)
			next++;
		entry = next < entries->len ? entry_at(entries, next) : NULL;
		if (!entry || entry->address != frame->address || frame->is_signal_frame ||
		    !frame->size)
			continue;
		entry->is_code = entry->has_frame = true;
		entry->has_return_address = frame->starts_plainly;
		entry->size = entry->size ? entry->size : frame->size;
	}
}

/* Each ends where the next begins, at the latest. One with no size goes on until then. */
static void bound_sizes(GArray *entries, const struct machine_code *code)
{
	for (guint i = 0; i < entries->len; i++) {
		struct entry *entry = entry_at(entries, i);
		const struct code *section =
			&loaded_section_at(code->code, entry->address)->content;
		uint64_t room = section->address + section->size - entry->address;

		if (i + 1 < entries->len)
			room = MIN(room, entry[1].address - entry->address);
		entry->size = entry->size ? MIN(entry->size, room) : room;
	}
}

GArray *entries_find(const struct machine_code *code, const struct elf_file *file,
		     const struct symbol_table *symbols, GArray *frames)
{
	GArray *entries = g_array_new(false, false, sizeof(struct entry));
	GElf_Phdr interpreter;
	bool is_program =
		file->header.e_type == ET_EXEC || elf_file_segment(file, PT_INTERP, &interpreter);

	g_array_sort(frames, compare_frames);
	if (symbols)
		add_symbols(entries, code, symbols, is_program ? file->header.e_entry : 0);
	for (guint i = 0; !symbols && i < frames->len; i++)
		add_entry(
			entries, code,
			(struct entry){
				.address = g_array_index(frames, struct frame_entry, i).address });
	apply_frames(entries, frames);
	bound_sizes(entries, code);
	return entries;
}

uint32_t entries_holding(const GArray *entries, uint64_t address)
{
	guint count = COUNT_UP_TO(entries, struct entry, address);
	const struct entry *entry = count ? entry_at(entries, count - 1) : NULL;

	return entry && address - entry->address < entry->size ? count - 1 : NONE;
}
