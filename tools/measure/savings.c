/* SPDX-License-Identifier: MIT */
#include "measure/savings.h"

#include "base/bitset.h"
#include "base/text.h"
#include "elf/frames.h"
#include "elf/relocations.h"
#include "layout/compaction.h"
#include "layout/workload.h"

/* Stripping leaves the unwind tables, and they tell where the functions begin. */
static uint64_t order_saving(const struct counted_module *module, const struct elf_file *file,
			     uint64_t code_kib)
{
	g_autoptr(GArray) frames = frames_read(file);
	g_autofree uint64_t *entered = bitset_new(module->total_pages);
	uint64_t after_kib;

	if (!frames->len || code_kib == ABSENT)
		return ABSENT;
	for (guint i = 0; i < frames->len; i++) {
		const uint64_t page =
			g_array_index(frames, struct frame_entry, i).address / PAGE_BYTES -
			module->code.address / PAGE_BYTES;

		if (page < module->total_pages)
			bitset_add(entered, page);
	}
	/* The code begins and ends within a window, and the two add up to one more. */
	after_kib = (compaction_pages(module->executed, entered, module->total_pages) * PAGE_BYTES +
		     WINDOW_BYTES) /
		    1024;
	return code_kib - MIN(code_kib, after_kib);
}

static struct estimated_module estimate_module(const struct measured_build *build, guint index)
{
	const struct measured_module *measured =
		&g_array_index(build->measurement.modules, struct measured_module, index);
	const struct memory *process = breakdown_process_with(&build->breakdown, measured->path);
	const struct module_memory *memory = memory_find(process, measured->path);
	const struct counted_module *counted = build->count.modules->pdata[index];
	/* A script may have removed or rebuilt it since. */
	g_autofree char *opened = g_strdup_printf("/proc/self/fd/%d", counted->fd);
	g_autoptr(ElfFile) file = elf_file_open(opened, NULL);
	struct estimated_module module = { .path = measured->path,
					   .rss_kib = memory ? module_memory_rss(memory) :
							       measured->rss_kib,
					   .process_kib = memory_total(process).rss_kib,
					   .order_kib = ABSENT,
					   .relocations_kib = ABSENT };

	module.is_shared = memory && 2 * memory->code_pss_kib < memory->parts_kib[PART_CODE];
	if (!file)
		return module;
	module.is_go = elf_file_next_section(file, NULL, GO_SECTION);
	if (module.is_go)
		return module;
	module.relocations_kib = relocations_packing_saves(file) / 1024;
	module.order_kib = order_saving(counted, file, measured->rss_kib);
	return module;
}

static int compare_savings(const void *a, const void *b)
{
	return COMPARE(estimated_saving(b), estimated_saving(a));
}

struct estimate savings_estimate(const struct measured_build *build)
{
	GArray *modules = g_array_new(false, false, sizeof(struct estimated_module));
	struct estimated_module module;

	for (guint i = 1; i < build->count.modules->len; i++) {
		module = estimate_module(build, i);
		g_array_append_val(modules, module);
	}
	g_array_sort(modules, compare_savings);
	module = estimate_module(build, 0);
	/* It is what the user asks about, and other copies of it would gain as much. */
	module.is_shared = false;
	g_array_prepend_val(modules, module);
	return (struct estimate){ build->measurement.command, modules,
				  memory_total(&build->breakdown.memory).rss_kib };
}
