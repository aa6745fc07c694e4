/* SPDX-License-Identifier: MIT */
#include "record/jumps/islands.h"

#include "arch/displacement.h"
#include "base/sorted.h"
#include "plan-format.h"

static bool is_in_reach(uint64_t hop, uint64_t address)
{
	return address - (hop + HOP_BYTES + (uint64_t)INT8_MIN) <= UINT8_MAX;
}

static uint64_t take_from_gap(struct islands *islands, uint64_t hop, uint64_t start, uint64_t end)
{
	void *key = GSIZE_TO_POINTER(start - islands->survey->code->start);
	const uint64_t used = GPOINTER_TO_SIZE(g_hash_table_lookup(islands->used, key));
	const uint64_t island = start + used;

	if (island + JUMP_BYTES > end || !is_in_reach(hop, island))
		return 0;
	g_hash_table_insert(islands->used, key, GSIZE_TO_POINTER(used + JUMP_BYTES));
	return island;
}

/* Assembly may run on through the padding, or jump into it. */
static bool is_never_run(const struct survey *survey, const struct entry *before, uint64_t end)
{
	const uint64_t start = before->address + before->size;
	struct instruction last = { .address = before->address };

	while (instruction_end(&last) < start)
		if (!machine_code_decode(survey->code, instruction_end(&last), &last) ||
		    (last.is_direct && last.target - start < end - start))
			return false;
	if (instruction_end(&last) != start || instruction_goes_on(&last))
		return false;
	while (instruction_end(&last) < end)
		if (!machine_code_decode(survey->code, instruction_end(&last), &last) ||
		    !last.is_padding)
			return false;
	return !survey_has_any(survey, survey->landings, start, end);
}

/* A program that reads its own code reads the padding too. */
static bool may_be_read(const struct entry *entry)
{
	return entry->left && entry->left != LEFT_WITHOUT_ROOM;
}

static uint64_t take_after_entry(struct islands *islands, uint32_t index, uint64_t hop)
{
	const struct survey *survey = islands->survey;
	const struct entry *entry = entry_at(survey->entries, index);
	const struct code *section =
		&loaded_section_at(survey->code->code, entry->address)->content;
	const uint64_t start =
		entry->address + MAX(entry->size, displacement_head_bytes(section, entry->address));
	const uint64_t end = MIN(entry[1].address, section->address + section->size);

	if (may_be_read(entry) || may_be_read(entry + 1) || start + JUMP_BYTES > end ||
	    !is_in_reach(hop, start) || !is_never_run(survey, entry, end))
		return 0;
	return take_from_gap(islands, hop, start, end);
}

/* The last function's own jump may reach into the slack. */
static uint64_t take_after_sections(struct islands *islands, uint64_t hop)
{
	const GArray *sections = islands->survey->code->code;
	uint64_t island = 0;

	for (guint i = 0; !island && i < sections->len; i++) {
		const struct code *section =
			&g_array_index(sections, struct loaded_section, i).content;
		const uint64_t end = section->address + section->size;

		island = take_from_gap(islands, hop, end + JUMP_BYTES - 1, end + section->slack);
	}
	return island;
}

uint64_t islands_take(struct islands *islands, uint32_t entry, uint64_t hop)
{
	const GArray *entries = islands->survey->entries;
	uint64_t island = 0;

	while (entry && is_in_reach(hop, entry_at(entries, entry)->address))
		entry--;
	for (; !island && entry + 1 < entries->len &&
	       entry_at(entries, entry)->address < hop + INT8_MAX;
	     entry++)
		island = take_after_entry(islands, entry, hop);
	return island ? island : take_after_sections(islands, hop);
}

const uint8_t *islands_bytes(const struct islands *islands, uint64_t island)
{
	const GArray *sections = islands->survey->code->code;
	const struct code *section =
		&g_array_index(sections, struct loaded_section,
			       COUNT_UP_TO(sections, struct loaded_section, island) - 1)
			 .content;

	return section->bytes + (island - section->address);
}
