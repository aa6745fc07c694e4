/* SPDX-License-Identifier: MIT */
#include "record/jumps/jump-plan.h"

#include <string.h>

#include "base/extent.h"
#include "record/jumps/planner.h"

#define LEAST_IMAGE_BYTES (8u << 20) /* less code takes only a few milliseconds to copy */

static void assemble(struct jump_plan *made, const struct planner *planner)
{
	const struct stub_writer *writer = &planner->writer;
	const struct plan header = { .magic = PLAN_MAGIC,
				     .inode = made->module.inode,
				     .origin = planner->survey->code->start,
				     .low = MIN(writer->low, made->module.first_address),
				     .high = writer->high,
				     .site_count = planner->sites->len,
				     .link_count = planner->links->len,
				     .relocation_count = writer->relocations->len,
				     .data_bytes = writer->data.bytes,
				     .stub_bytes = writer->code->len };
	GByteArray *bytes = g_byte_array_new();

	g_byte_array_append(bytes, (const uint8_t *)&header, sizeof(header));
	g_byte_array_append(bytes, (const uint8_t *)planner->sites->data,
			    header.site_count * sizeof(struct plan_site));
	g_byte_array_append(bytes, (const uint8_t *)planner->links->data,
			    header.link_count * sizeof(struct plan_site));
	g_byte_array_append(bytes, (const uint8_t *)writer->relocations->data,
			    header.relocation_count * sizeof(uint32_t));
	g_byte_array_append(bytes, writer->code->data, header.stub_bytes);
	made->plan_bytes = bytes->len;
	made->plan = (struct plan *)g_byte_array_free(bytes, false);
	made->entries = g_array_ref(planner->entries);
	made->originals =
		g_malloc_n(header.site_count + header.link_count, sizeof(*made->originals));
	for (uint32_t i = 0; i < header.site_count + header.link_count; i++) {
		const struct plan_site *site = plan_sites(made->plan) + i;

		memcpy(made->originals[i], planner_bytes(planner, site), plan_patch_bytes(site));
	}
	made->data = writer->data;
	made->is_32_bit = writer->is_32_bit;
}

static void find_jumpers(struct jump_plan *plan, const GArray *entries)
{
	plan->jumpers = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < plan->transfers->len; i++) {
		const struct transfer *transfer =
			&g_array_index(plan->transfers, struct transfer, i);
		void *to = GUINT_TO_POINTER(transfer->to + 1), *from, *known;

		if (transfer->is_call || entry_at(entries, transfer->to)->has_return_address)
			continue;
		from = GUINT_TO_POINTER(entries_holding(entries, transfer->address));
		if (g_hash_table_lookup_extended(plan->jumpers, to, NULL, &known) && known != from)
			from = GUINT_TO_POINTER(NONE);
		g_hash_table_insert(plan->jumpers, to, from);
	}
}

static bool may_be_mapped(const struct watched_module *module, const struct machine_code *code)
{
	return module->code_bytes >= LEAST_IMAGE_BYTES && code->start >= module->code_address &&
	       !code->is_writable;
}

static bool prepare(struct watched_module *module, const struct survey *survey,
		    const struct selection *selection, GError **error)
{
	struct planner planner;
	struct jump_plan *plan = jump_plan_of(module);

	if (survey->entries->len > MAX_FUNCTIONS)
		return fail(error, "it has more than %d functions", MAX_FUNCTIONS);
	planner_run(&planner, survey, selection);
	if (planner.sites->len)
		assemble(plan, &planner);
	planner_clear(&planner);
	plan->may_be_mapped = may_be_mapped(module, survey->code);
	if (selection->calls) {
		plan->transfers = survey_transfers(survey);
		find_jumpers(plan, survey->entries);
	}
	return plan->plan || fail(error, "none of its functions can take a jump");
}

static void clear(struct watched_module *module)
{
	struct jump_plan *plan = jump_plan_of(module);

	board_file_remove(&plan->plan_file);
	board_file_remove(&plan->image_file);
	board_file_remove(&plan->stubs_file);
	g_free(plan->plan);
	g_free(plan->originals);
	g_clear_pointer(&plan->entries, g_array_unref);
	g_clear_pointer(&plan->transfers, g_array_unref);
	g_clear_pointer(&plan->jumpers, g_hash_table_unref);
}

const struct watch_method jump_method = {
	.module_size = sizeof(struct jump_plan),
	.prepare = prepare,
	.clear = clear,
};
