/* SPDX-License-Identifier: MIT */
/* Every figure here comes from pages_predict(), asked about one page or about a part of one run. */
#include "output/export/relinking.h"

#include "base/bitset.h"
#include "base/text.h"

static int compare_extents(const void *a, const void *b)
{
	return COMPARE(((const struct extent *)a)->address, ((const struct extent *)b)->address);
}

static GArray *extents_on(const struct relinking *relinking, enum side side)
{
	GArray *extents = g_array_new(false, false, sizeof(struct extent));

	for (guint i = 0; i < relinking->code->len; i++) {
		const struct moved_code *code =
			&g_array_index(relinking->code, struct moved_code, i);
		struct extent extent = { code->unit, code->address[side], code->size };

		g_array_append_val(extents, extent);
	}
	g_array_sort(extents, compare_extents);
	return extents;
}

/*
 * The model tells a function's first page from its later ones. So what runs into this page keeps
 * one byte on the page before, and what those bytes alone predict is taken off.
 */
static double chance_of(const struct workload *workload, const GArray *extents, uint64_t start)
{
	g_autoptr(GArray) whole = g_array_new(false, false, sizeof(struct extent));
	g_autoptr(GArray) heads = g_array_new(false, false, sizeof(struct extent));

	for (guint i = 0; i < extents->len; i++) {
		struct extent extent = g_array_index(extents, struct extent, i);
		uint64_t end = MIN(extent.address + extent.size, start + PAGE_BYTES);

		if (extent.address < start) {
			extent = (struct extent){ extent.unit, start - 1, 1 };
			g_array_append_val(heads, extent);
		}
		extent.size = end - extent.address;
		g_array_append_val(whole, extent);
	}
	return pages_predict(workload, whole).pages - pages_predict(workload, heads).pages;
}

static void weigh_side(struct relinking *relinking, enum side side)
{
	const struct extent *extents = (struct extent *)relinking->extents[side]->data;
	g_autoptr(GArray) present = g_array_new(false, false, sizeof(struct extent));
	guint next = 0;

	for (guint i = 0; i < relinking->pages->len; i++) {
		struct code_page *page = &g_array_index(relinking->pages, struct code_page, i);
		uint64_t start = page->number * PAGE_BYTES;

		for (guint j = present->len; j--;) {
			const struct extent *extent = &g_array_index(present, struct extent, j);

			if (extent->address + extent->size <= start)
				g_array_remove_index_fast(present, j);
		}
		while (next < relinking->code->len && extents[next].address < start + PAGE_BYTES)
			g_array_append_vals(present, &extents[next++], 1);
		page->chance[side] = chance_of(relinking->workload, present, start);
	}
}

void relinking_weigh_pages(struct relinking *relinking)
{
	for (enum side side = BEFORE; side < SIDES; side++) {
		relinking->extents[side] = extents_on(relinking, side);
		weigh_side(relinking, side);
	}
}

bool relinking_has_run(const struct relinking *relinking, const struct run *run)
{
	for (guint i = 0; i < run->order->len; i++)
		if (relinking->fates[((struct function *)run->order->pdata[i])->index])
			return true;
	return false;
}

void relinked_run_init(struct relinked_run *relinked, const struct relinking *relinking,
		       const struct run *run)
{
	*relinked = (struct relinked_run){ run->order->len, g_new(uint32_t, run->order->len + 1),
					   bitset_new(relinking->recorded_count) };
	for (guint i = 0; i < run->order->len; i++) {
		const struct function *function = run->order->pdata[i];

		relinked->recorded[i] = relinking->recorded_of[function->index];
		if (relinked->recorded[i] != NONE)
			bitset_add(relinked->has_recorded, relinked->recorded[i]);
	}
}

void relinked_run_clear(struct relinked_run *relinked)
{
	g_free(relinked->recorded);
	g_free(relinked->has_recorded);
}

static uint64_t *units_needed(const struct relinking *relinking, const struct relinked_run *run,
			      const uint64_t *members)
{
	g_autofree uint64_t *in_part = bitset_new(relinking->recorded_count);
	uint64_t *units = bitset_new(workload_bits(relinking->workload));

	for (uint32_t i = 0; i < run->length; i++)
		if (run->recorded[i] != NONE && bitset_has(members, i))
			bitset_add(in_part, run->recorded[i]);
	for (guint i = 0; i < relinking->carriers->len; i++) {
		struct carrier carrier = g_array_index(relinking->carriers, struct carrier, i);

		if (bitset_has(in_part, carrier.recorded) &&
		    (carrier.via == NONE || bitset_has(run->has_recorded, carrier.via)))
			bitset_add(units, carrier.unit);
	}
	return units;
}

void relinking_predict(const struct relinking *relinking, const struct relinked_run *run,
		       const uint64_t *members, bool is_start, double pages[SIDES])
{
	g_autoptr(Workload) part = workload_new();
	struct need need = { .weight = 1, .units = units_needed(relinking, run, members) };

	for (guint i = 0; is_start && i < relinking->workload->units->len; i++)
		if (workload_unit(relinking->workload, i)->in_every_run)
			bitset_add(need.units, i);
	g_array_append_val(part->runs, need);
	for (enum side side = BEFORE; side < SIDES; side++)
		pages[side] = pages_predict(part, relinking->extents[side]).pages;
}
