/* SPDX-License-Identifier: MIT */
/*
 * A function gets a jump at its entry if there is room. If not, it gets a short jump to an
 * island. Failing that, and if only calls and jumps lead to it, those are led to its stub.
 */
#include "record/jumps/planner.h"

#include "base/bitset.h"
#include "base/sorted.h"
#include "base/text.h"

struct attempt {
	uint32_t entry;
	uint8_t room;
	bool takes_loops, counts_calls;
};

static const struct code *code_of(const struct planner *planner, const struct entry *entry)
{
	return &loaded_section_at(planner->survey->code->code, entry->address)->content;
}

static uint32_t offset_of(const struct planner *planner, uint64_t address)
{
	return (uint32_t)(address - planner->survey->code->start);
}

const uint8_t *planner_bytes(const struct planner *planner, const struct plan_site *site)
{
	return islands_bytes(&planner->islands, planner->survey->code->start + site->offset);
}

/*
 * Nothing but the entry may be a way into the bytes that are moved or covered. The tail of the
 * last instruction stays as it is, and what leads there is only bytes that look like a reference.
 */
static bool is_closed(const struct survey *survey, const struct entry *entry,
		      const struct displacement *moved, bool takes_loops)
{
	const uint64_t end = MAX(moved->end, moved->start + moved->room);

	return !survey_has_any(survey, survey->starts, entry->address + 1, end) &&
	       !survey_has_any(survey, survey->landings, moved->start + 1,
			       takes_loops ? end : moved->start + moved->room) &&
	       (takes_loops || !survey_has_any(survey, survey->loops, moved->start + 1, end));
}

/*
 * Go dies if a fault's address is not in its own code. And it may have parked a task
 * after any instruction but its check of the stack, on a stack that we cannot find.
 */
static bool suits_go(const struct planner *planner, const struct displacement *moved)
{
	struct instruction first, second;

	if (moved->may_fault || !planner->selection->is_running)
		return !moved->may_fault;
	return machine_code_decode(planner->survey->code, moved->start, &first) &&
	       (instruction_end(&first) == moved->end ||
		(machine_code_decode(planner->survey->code, instruction_end(&first), &second) &&
		 second.flow == FLOW_BRANCH && instruction_end(&second) == moved->end));
}

/* Assembly may fault on purpose, for a handler that knows the address, as the JVM's SafeFetch does.
 */
static bool may_expect_fault(const struct entry *entry, const struct displacement *moved)
{
	return moved->may_fault && (!entry->has_frame || entry->has_label);
}

static void add_link(struct planner *planner, struct plan_site link)
{
	link.length = JUMP_BYTES;
	link.checksum = plan_checksum(planner_bytes(planner, &link), link.length);
	planner->writer.low = MIN(planner->writer.low, planner->survey->code->start + link.offset);
	planner->writer.high =
		MAX(planner->writer.high, planner->survey->code->start + link.offset + link.length);
	g_array_append_val(planner->links, link);
}

static bool write_stub(struct planner *planner, struct attempt attempt, struct displacement moved,
		       struct plan_site *site)
{
	const struct entry *entry = entry_at(planner->survey->entries, attempt.entry);
	const struct stub stub = { moved, planner->entries->len, attempt.counts_calls,
				   entry->has_return_address };

	if (!stub_write(&planner->writer, code_of(planner, entry), &stub, site))
		return false;
	g_array_append_val(planner->entries, attempt.entry);
	return true;
}

static bool add_site(struct planner *planner, struct attempt attempt)
{
	const struct survey *survey = planner->survey;
	const struct entry *entry = entry_at(survey->entries, attempt.entry);
	struct plan_site site = { .patch = attempt.room == HOP_BYTES ? PATCH_HOP : PATCH_JUMP };
	struct displacement moved;
	uint64_t island = 0;

	if (!displacement_find(code_of(planner, entry), entry->address, entry->size, attempt.room,
			       attempt.takes_loops, &moved) ||
	    !is_closed(survey, entry, &moved, attempt.takes_loops) ||
	    may_expect_fault(entry, &moved) ||
	    (survey->code->is_go && !suits_go(planner, &moved)) ||
	    (site.patch == PATCH_HOP &&
	     !(island = islands_take(&planner->islands, attempt.entry, moved.start))) ||
	    !write_stub(planner, attempt, moved, &site))
		return false;
	site.offset = offset_of(planner, moved.start);
	site.hop = (int8_t)(island ? island - moved.start - HOP_BYTES : 0);
	g_array_append_val(planner->sites, site);
	if (island)
		add_link(planner, (struct plan_site){ .offset = offset_of(planner, island),
						      .stub = site.stub,
						      .patch = PATCH_ISLAND,
						      .hop = site.hop });
	return true;
}

/*
 * A loop that goes back to the jump would count as a call each time, and slow down. So
 * it moves to the stub whole. If it cannot, the function is marked, and not counted.
 */
static bool add_entry(struct planner *planner, uint32_t index, uint8_t room)
{
	const struct survey *survey = planner->survey;
	const struct entry *entry = entry_at(survey->entries, index);
	const uint64_t start = entry->address;
	const uint64_t jump =
		start + displacement_head_bytes(code_of(planner, entry), start) - JUMP_BYTES;
	const bool counts = planner->selection->calls &&
			    !survey_has_any(survey, survey->restarts, start, start + 1) &&
			    !survey_has_any(survey, survey->landings, start + 1, jump + 1);

	if (!survey_has_any(survey, survey->loops, start, jump + room))
		return add_site(planner, (struct attempt){ index, room, false, counts });
	return add_site(planner, (struct attempt){ index, room, true, counts }) ||
	       add_site(planner, (struct attempt){ index, room, false, false });
}

static bool is_site_before(const void *site, uint64_t offset)
{
	return ((const struct plan_site *)site)->offset < offset;
}

const struct plan_site *plan_site_over(const struct plan_site *sites, uint32_t count,
				       uint64_t offset)
{
	guint before = sorted_count_before(&(GArray){ (char *)sites, count }, sizeof(*sites),
					   offset, is_site_before);

	return before && offset - sites[before - 1].offset < sites[before - 1].length ?
		       &sites[before - 1] :
		       NULL;
}

/* A call that has itself been displaced is changed in its stub. */
static void redirect_callers(struct planner *planner, uint64_t *entries)
{
	const struct survey *survey = planner->survey;
	g_autoptr(GArray) ways = survey_ways_in(survey, entries);
	g_autoptr(GHashTable) stubs = g_hash_table_new(NULL, NULL);
	const guint relocations = planner->writer.relocations->len;
	struct plan_site site;

	bitset_for_each(i, entries, survey->entries->len) {
		struct entry *entry = entry_at(survey->entries, i);

		write_stub(planner,
			   (struct attempt){ (uint32_t)i, 0, false, planner->selection->calls },
			   displacement_none(code_of(planner, entry), entry->address), &site);
		g_hash_table_insert(stubs, GUINT_TO_POINTER((uint32_t)entry->address),
				    GUINT_TO_POINTER(site.stub));
		entry->left = NOT_LEFT;
	}
	if (g_hash_table_size(stubs))
		stub_writer_redirect(&planner->writer, relocations, stubs);
	for (guint i = 0; i < ways->len; i++) {
		const struct transfer *way = &g_array_index(ways, struct transfer, i);
		void *key = GUINT_TO_POINTER((uint32_t)entry_at(survey->entries, way->to)->address);

		if (bitset_has(entries, way->to) &&
		    !plan_site_over((struct plan_site *)planner->sites->data, planner->sites->len,
				    offset_of(planner, way->address)))
			add_link(planner,
				 (struct plan_site){
					 .offset = offset_of(planner, way->address - 1),
					 .stub = GPOINTER_TO_UINT(g_hash_table_lookup(stubs, key)),
					 .patch = PATCH_OPERAND });
	}
}

static int compare_offsets(const void *a, const void *b)
{
	return COMPARE(((const struct plan_site *)a)->offset,
		       ((const struct plan_site *)b)->offset);
}

void planner_run(struct planner *planner, const struct survey *survey,
		 const struct selection *selection)
{
	g_autofree uint64_t *without_room = bitset_new(survey->entries->len);

	*planner = (struct planner){ .survey = survey,
				     .selection = selection,
				     .islands = { survey, g_hash_table_new(NULL, NULL) },
				     .sites = g_array_new(false, false, sizeof(struct plan_site)),
				     .links = g_array_new(false, false, sizeof(struct plan_site)),
				     .entries = g_array_new(false, false, sizeof(uint32_t)) };
	stub_writer_init(&planner->writer, survey->code->is_32_bit, survey->entries->len,
			 selection->calls);
	for (uint32_t i = 0; i < survey->entries->len; i++) {
		struct entry *entry = entry_at(survey->entries, i);

		if (entry->left || add_entry(planner, i, JUMP_BYTES) ||
		    add_entry(planner, i, HOP_BYTES))
			continue;
		entry->left = LEFT_WITHOUT_ROOM;
		if (!survey->code->is_go) /* which finds its functions through tables of offsets */
			bitset_add(without_room, i);
	}
	redirect_callers(planner, without_room);
	g_array_sort(planner->links, compare_offsets);
}

void planner_clear(struct planner *planner)
{
	g_hash_table_unref(planner->islands.used);
	stub_writer_clear(&planner->writer);
	g_array_unref(planner->sites);
	g_array_unref(planner->links);
	g_array_unref(planner->entries);
}
