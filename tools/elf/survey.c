/* SPDX-License-Identifier: MIT */
/*
 * A jump must not cover a byte that anything else leads to. Decoding all of a large
 * program to find those would take seconds. So the bytes are scanned for whatever may
 * be a reference, and a function is decoded only where a false one would cost us.
 */
#include "elf/survey.h"

#include <string.h>

#include "arch/code-scan.h"
#include "arch/displacement.h"
#include "base/bitset.h"
#include "base/extent.h"
#include "base/sorted.h"
#include "base/text.h"
#include "elf/frames.h"

/* As offsets in the code, since there are millions. */
struct kept_mention {
	uint32_t field, target : 30, kind : 2;
};

/* Decodes forwards through a function, to each field in turn. */
struct checker {
	const struct survey *survey;
	uint32_t holder;
	struct instruction last;
	bool is_lost;
};

enum truth { UNTRUE, UNSURE, SURE };

struct scan {
	struct code_scan scan;
	struct survey *survey;
	struct checker checker;
	GArray *tables; /* the addresses of data that code takes */
};

static bool has(const struct survey *survey, const uint64_t *bytes, uint64_t address)
{
	return address - survey->code->start < survey->code->size &&
	       bitset_has(bytes, address - survey->code->start);
}

static void add(const struct survey *survey, uint64_t *bytes, uint64_t address)
{
	if (address - survey->code->start < survey->code->size)
		bitset_add(bytes, address - survey->code->start);
}

bool survey_has_any(const struct survey *survey, const uint64_t *bytes, uint64_t start,
		    uint64_t end)
{
	while (start < end && !has(survey, bytes, start))
		start++;
	return start < end;
}

/* Leaves the function that holds the field in the checker. */
static enum truth check(struct checker *checker, struct mention mention)
{
	const struct survey *survey = checker->survey;
	uint32_t holder = entries_holding(survey->entries, mention.field);
	struct instruction *last = &checker->last;

	if (holder != NONE && (holder != checker->holder || last->address > mention.field))
		*checker =
			(struct checker){ survey,
					  holder,
					  { .address = entry_at(survey->entries, holder)->address },
					  false };
	checker->holder = holder;
	while (holder != NONE && !checker->is_lost && instruction_end(last) <= mention.field)
		checker->is_lost = !machine_code_decode(survey->code, instruction_end(last), last);
	if (holder == NONE || checker->is_lost)
		return UNSURE;
	if (mention.kind == MENTION_ADDRESS)
		return instruction_end(last) >= mention.field + sizeof(uint32_t) &&
				       !last->is_direct ?
			       SURE :
			       UNTRUE;
	return last->is_direct && last->target == mention.target ? SURE : UNTRUE;
}

static void keep(struct survey *survey, struct mention mention)
{
	struct kept_mention kept = { (uint32_t)(mention.field - survey->code->start),
				     (uint32_t)(mention.target - survey->code->start) & 0x3fffffff,
				     mention.kind };

	g_array_append_val(survey->mentions, kept);
}

static struct mention mention_at(const struct survey *survey, guint index)
{
	const struct kept_mention *kept =
		&g_array_index(survey->mentions, struct kept_mention, index);

	return (struct mention){ survey->code->start + kept->field,
				 survey->code->start + kept->target, kept->kind };
}

static bool has_indirect_jump(const struct survey *survey, const struct entry *entry)
{
	struct instruction each = { .address = entry->address };

	while (instruction_end(&each) < entry->address + entry->size &&
	       machine_code_decode(survey->code, instruction_end(&each), &each))
		if (each.flow == FLOW_JUMP && !each.is_direct)
			return true;
	return false;
}

static bool is_cold_part_of(const struct entry *part, const struct entry *whole)
{
	return part->symbol ? symbol_is_cold_part(part->symbol) &&
				      g_str_has_prefix(part->symbol, whole->symbol) &&
				      part->symbol[strlen(whole->symbol)] == '.' :
			      !part->has_return_address && whole->has_return_address;
}

/* Whether it may be a loop after all: by way of a cold part, or of a computed goto. */
static bool may_restart(const struct survey *survey, struct mention mention)
{
	uint32_t from = mention.kind == MENTION_CALL ?
				NONE :
				entries_holding(survey->entries, mention.field);
	const struct entry *source = from == NONE ? NULL : entry_at(survey->entries, from);

	if (!source || mention.kind == MENTION_ADDRESS)
		return source && source->address == mention.target &&
		       has_indirect_jump(survey, source);
	return is_cold_part_of(source, entry_at(survey->entries,
						entries_holding(survey->entries, mention.target)));
}

static void note_head(struct scan *scan, struct mention mention)
{
	struct survey *survey = scan->survey;
	bool is_start = has(survey, survey->starts, mention.target);
	bool is_jump = mention.kind == MENTION_JUMP || mention.kind == MENTION_SHORT_JUMP;
	uint32_t function = is_jump ? entries_holding(survey->entries, mention.target) : NONE;
	const struct entry *entry = function == NONE ? NULL : entry_at(survey->entries, function);
	bool is_own = entry && mention.field - entry->address < entry->size;

	if (mention.kind == MENTION_SHORT_JUMP &&
	    loaded_section_at(survey->code->code, mention.field) !=
		    loaded_section_at(survey->code->code, mention.target))
		return;
	if (is_start && !is_own) {
		keep(survey, mention);
		if (may_restart(survey, mention))
			add(survey, survey->restarts, mention.target);
	} else if (check(&scan->checker, mention) == UNTRUE) {
		return;
	} else if (is_own && mention.kind == MENTION_SHORT_JUMP) {
		add(survey, survey->loops, mention.target);
	} else {
		add(survey, is_start ? survey->restarts : survey->landings, mention.target);
	}
}

/* Code that asks where another function ends is likely to copy it, as .NET does its write barriers.
 */
static void note_end(struct scan *scan, struct mention mention)
{
	const struct survey *survey = scan->survey;
	uint32_t index = entries_holding(survey->entries, mention.target - 1);
	struct entry *entry = index == NONE ? NULL : entry_at(survey->entries, index);

	if (entry && entry->address + entry->size == mention.target &&
	    mention.field - entry->address >= entry->size &&
	    !has(survey, survey->starts, mention.target) && check(&scan->checker, mention) == SURE)
		entry->left = LEFT_AS_READ;
}

static void on_mention(struct code_scan *base, struct mention mention)
{
	struct scan *scan = (struct scan *)base;
	struct survey *survey = scan->survey;

	if (mention.kind == MENTION_ADDRESS &&
	    mention.target - survey->code->start <= survey->code->size)
		note_end(scan, mention);
	if (has(survey, survey->heads, mention.target))
		note_head(scan, mention);
	else if (mention.kind == MENTION_SHORT_JUMP)
		return;
	else if (mention.kind == MENTION_ADDRESS &&
		 !machine_code_at(survey->code, mention.target, 1))
		g_array_append_val(scan->tables, mention.target);
	else
		add(survey, survey->landings, mention.target);
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* A table of a switch's cases counts from itself, and ends where the next thing begins. */
static void scan_tables(const struct survey *survey, GArray *tables)
{
	g_array_sort(tables, compare_addresses);
	for (guint i = 0; i < tables->len; i++) {
		uint64_t start = g_array_index(tables, uint64_t, i), end = UINT64_MAX;
		const struct loaded_section *section = loaded_section_at(survey->code->data, start);
		int32_t distance;

		if (i + 1 < tables->len)
			end = g_array_index(tables, uint64_t, i + 1);
		end = section ? MIN(end, section->content.address + section->content.size) : 0;
		for (uint64_t at = start; at < end && end - at >= sizeof(distance);
		     at += sizeof(distance)) {
			memcpy(&distance, section->content.bytes + (at - section->content.address),
			       sizeof(distance));
			if (start + (uint64_t)distance - survey->code->start >= survey->code->size)
				break;
			add(survey, survey->landings, start + (uint64_t)distance);
			add(survey, survey->restarts, start + (uint64_t)distance);
		}
	}
}

static void scan_code(struct survey *survey)
{
	const struct machine_code *code = survey->code;
	g_autoptr(GArray) tables = g_array_new(false, false, sizeof(uint64_t));
	struct scan scan = { { code->start, code->has_fixed_address ? code->size : 0,
			       code->offset_table, on_mention },
			     survey,
			     { .survey = survey, .holder = NONE },
			     tables };

	for (guint i = 0; i < code->code->len; i++)
		code_scan_run(&scan.scan,
			      &g_array_index(code->code, struct loaded_section, i).content);
	scan_tables(survey, tables);
}

/* A table that has both a function's start and a place inside it is one of its own labels. */
static void note_neighbours(const struct survey *survey, uint64_t first, uint64_t second)
{
	const uint64_t start = MIN(first, second);

	if (first != second && has(survey, survey->starts, start) &&
	    has(survey, survey->landings, MAX(first, second)) &&
	    entries_holding(survey->entries, first) == entries_holding(survey->entries, second))
		add(survey, survey->restarts, start);
}

/* This sees relocations too: what they store, and in old libraries the code that they change. */
static void scan_data(const struct survey *survey, const struct code *data)
{
	const size_t size = data->is_32_bit ? sizeof(uint32_t) : sizeof(uint64_t);
	uint64_t last = 0;

	for (uint64_t at = -data->address % size; at + size <= data->size; at += size) {
		uint64_t word = 0;

		if (data->is_32_bit)
			memcpy(&word, data->bytes + at, sizeof(uint32_t));
		else
			memcpy(&word, data->bytes + at, sizeof(uint64_t));
		add(survey, has(survey, survey->starts, word) ? survey->stored : survey->landings,
		    word);
		if (word - survey->code->start < survey->code->size) {
			note_neighbours(survey, last, word);
			last = word;
		}
		if (survey->code->offset_table)
			add(survey, survey->landings,
			    (uint32_t)(word + survey->code->offset_table));
	}
}

static bool is_before(const void *mention, uint64_t field)
{
	return ((const struct kept_mention *)mention)->field < field;
}

/* What sure code calls or jumps to is code too. */
static void prove_from(const struct survey *survey, uint32_t from, const uint64_t *unproven,
		       GArray *queue)
{
	const struct entry *holder = entry_at(survey->entries, from);
	struct checker checker = { .survey = survey, .holder = NONE };

	for (guint i = sorted_count_before(survey->mentions, sizeof(struct kept_mention),
					   holder->address - survey->code->start, is_before);
	     i < survey->mentions->len &&
	     mention_at(survey, i).field < holder->address + holder->size;
	     i++) {
		struct mention mention = mention_at(survey, i);
		uint32_t to;

		if (mention.kind == MENTION_ADDRESS || !has(survey, unproven, mention.target))
			continue;
		to = entries_holding(survey->entries, mention.target);
		if (entry_at(survey->entries, to)->is_code || check(&checker, mention) != SURE)
			continue;
		entry_at(survey->entries, to)->is_code = true;
		entry_at(survey->entries, to)->has_return_address = mention.kind == MENTION_CALL;
		g_array_append_val(queue, to);
	}
}

static void prove_entries(const struct survey *survey)
{
	g_autofree uint64_t *unproven = bitset_new(survey->code->size);
	g_autoptr(GArray) queue = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < survey->entries->len; i++) {
		if (entry_at(survey->entries, i)->is_code)
			g_array_append_val(queue, i);
		else
			add(survey, unproven, entry_at(survey->entries, i)->address);
	}
	for (guint i = 0; i < queue->len && queue->len < survey->entries->len; i++)
		prove_from(survey, g_array_index(queue, uint32_t, i), unproven, queue);
	for (guint i = 0; i < survey->entries->len; i++)
		if (!entry_at(survey->entries, i)->is_code)
			entry_at(survey->entries, i)->left = LEFT_UNPROVEN;
}

static void mark_entries(const struct survey *survey, const GArray *frames,
			 const struct elf_file *file)
{
	g_autoptr(GArray) pads = g_array_new(false, false, sizeof(uint64_t));

	for (guint i = 0; i < survey->entries->len; i++) {
		uint64_t address = entry_at(survey->entries, i)->address;
		uint64_t covered = displacement_head_bytes(
			&loaded_section_at(survey->code->code, address)->content, address);

		add(survey, survey->starts, address);
		while (covered--)
			add(survey, survey->heads, address + covered);
	}
	for (guint i = 0; i < frames->len; i++)
		add(survey, survey->landings, g_array_index(frames, struct frame_entry, i).address);
	frames_find_landing_pads(frames, file, pads);
	for (guint i = 0; i < pads->len; i++)
		add(survey, survey->landings, g_array_index(pads, uint64_t, i));
}

struct survey *survey_new(const GPtrArray *files, const struct symbol_table *symbols)
{
	const struct elf_file *module = files->pdata[0];
	g_autoptr(GArray) frames = frames_read(module);
	struct machine_code *code = machine_code_read(module, true);
	struct survey *survey = g_new(struct survey, 1);

	for (guint i = 0; i < files->len; i++)
		frames_add_debugging(frames, files->pdata[i]);
	*survey = (struct survey){ code,
				   entries_find(code, module, symbols, frames),
				   g_array_new(false, false, sizeof(struct kept_mention)),
				   bitset_new(code->size),
				   bitset_new(code->size),
				   bitset_new(code->size),
				   bitset_new(code->size),
				   bitset_new(code->size),
				   bitset_new(code->size) };
	mark_entries(survey, frames, module);
	scan_code(survey);
	for (guint i = 0; i < code->data->len; i++)
		if (g_array_index(code->data, struct loaded_section, i).may_hold_pointers)
			scan_data(survey,
				  &g_array_index(code->data, struct loaded_section, i).content);
	prove_entries(survey);
	return survey;
}

void survey_free(struct survey *survey)
{
	machine_code_free(survey->code);
	g_array_unref(survey->entries);
	g_array_unref(survey->mentions);
	g_free(survey->starts);
	g_free(survey->heads);
	g_free(survey->landings);
	g_free(survey->loops);
	g_free(survey->restarts);
	g_free(survey->stored);
	g_free(survey);
}

GArray *survey_leads(const struct survey *survey)
{
	g_autofree uint64_t *left = bitset_new(survey->code->size);
	GArray *leads = g_array_new(false, false, sizeof(struct lead));
	struct checker checker = { .survey = survey, .holder = NONE };

	for (guint i = 0; i < survey->entries->len; i++)
		if (entry_at(survey->entries, i)->left)
			add(survey, left, entry_at(survey->entries, i)->address);
	for (guint i = 0; i < survey->mentions->len; i++) {
		struct mention mention = mention_at(survey, i);

		if (has(survey, left, mention.target) && check(&checker, mention) != UNTRUE &&
		    checker.holder != NONE)
			g_array_append_vals(
				leads,
				(&(struct lead){ checker.holder, entries_holding(survey->entries,
										 mention.target) }),
				1);
	}
	for (uint32_t i = 0; i < survey->entries->len; i++)
		if (entry_at(survey->entries, i)->left &&
		    has(survey, survey->stored, entry_at(survey->entries, i)->address))
			g_array_append_vals(leads, (&(struct lead){ NONE, i }), 1);
	return leads;
}

GArray *survey_transfers(const struct survey *survey)
{
	GArray *transfers = g_array_new(false, false, sizeof(struct transfer));

	for (guint i = 0; i < survey->mentions->len; i++) {
		struct mention mention = mention_at(survey, i);
		struct transfer transfer = { mention.field,
					     entries_holding(survey->entries, mention.target),
					     mention.kind == MENTION_CALL };

		if (mention.kind != MENTION_ADDRESS)
			g_array_append_val(transfers, transfer);
	}
	return transfers;
}

static bool may_change(const struct survey *survey, uint32_t holder)
{
	enum left_because left = entry_at(survey->entries, holder)->left;

	return left == NOT_LEFT || left == LEFT_WITHOUT_ROOM;
}

GArray *survey_ways_in(const struct survey *survey, uint64_t *entries)
{
	g_autofree uint64_t *wanted = bitset_new(survey->code->size);
	g_autofree uint64_t *reached = bitset_new(survey->entries->len);
	GArray *ways = g_array_new(false, false, sizeof(struct transfer));
	struct checker checker = { .survey = survey, .holder = NONE };

	bitset_for_each(i, entries, survey->entries->len) {
		add(survey, wanted, entry_at(survey->entries, i)->address);
		if (has(survey, survey->stored, entry_at(survey->entries, i)->address))
			bitset_remove(entries, i);
	}
	for (guint i = 0; i < survey->mentions->len; i++) {
		struct mention mention = mention_at(survey, i);
		enum truth truth =
			has(survey, wanted, mention.target) ? check(&checker, mention) : UNTRUE;
		struct transfer way = { mention.field, NONE, mention.kind == MENTION_CALL };

		if (truth == UNTRUE)
			continue;
		way.to = entries_holding(survey->entries, mention.target);
		if (truth == SURE && (way.is_call || mention.kind == MENTION_JUMP) &&
		    instruction_end(&checker.last) == mention.field + sizeof(uint32_t) &&
		    may_change(survey, checker.holder))
			g_array_append_val(ways, way);
		else
			bitset_remove(entries, way.to);
		bitset_add(reached, way.to);
	}
	/* One that nothing seems to lead to may be reached in a way that we do not know. */
	for (size_t word = 0; word < bitset_words(survey->entries->len); word++)
		entries[word] &= reached[word];
	return ways;
}
