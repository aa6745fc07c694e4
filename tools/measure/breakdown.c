/* SPDX-License-Identifier: MIT */
#include "measure/breakdown.h"

#include "base/bitset.h"
#include "base/file.h"
#include "base/text.h"
#include "elf/code-layout.h"
#include "elf/relocations.h"
#include "layout/workload.h"
#include "process/residency.h"

#define PAGE_KIB (PAGE_BYTES / 1024)

/* Of the largest process that has run one executable. */
struct program_memory {
	struct memory memory;
	uint64_t rss_kib;
};

struct mapped_module {
	struct module_memory memory;
	struct relocations relocations;
	struct code_layout code;
};

static struct mapped_module *module_of(const struct region *region, pid_t thread)
{
	g_autofree char *path = code_mapping_find_file(&region->mapping, thread);
	g_autoptr(ElfFile) file = path ? elf_file_open(path, NULL) : NULL;
	struct mapped_module *module = g_new0(struct mapped_module, 1);

	module->memory = (struct module_memory){ .path = region->mapping.path, .cold_kib = ABSENT };
	if (file) {
		module->relocations = relocations_find(file);
		code_layout_read(path, &module->code);
	}
	return module;
}

/* What is resident of a stretch of the region's file. */
static uint64_t kib_within(const struct region *region, int opened, uint64_t offset, uint64_t size)
{
	const struct code_mapping *mapping = &region->mapping;
	const uint64_t start = MAX(offset - offset % PAGE_BYTES, mapping->offset);
	const uint64_t end = MIN(round_up(offset + size, PAGE_BYTES),
				 mapping->offset + mapping->end - mapping->start);
	const uint64_t pages = size && start < end ? (end - start) / PAGE_BYTES : 0;
	g_autofree uint64_t *mapped =
		pages ? residency_pages(opened, mapping->start + start - mapping->offset, pages) :
			NULL;
	uint64_t kib = 0;

	for (uint64_t page = 0; mapped && page < pages; page++)
		kib += bitset_has(mapped, page) ? PAGE_KIB : 0;
	return kib;
}

/* gold and -z noseparate-code put constants and relocations into the mapping of the code. */
static void add_to_module(struct mapped_module *module, const struct region *region, int opened)
{
	uint64_t *parts = module->memory.parts_kib;
	const uint64_t clean = region->rss_kib - MIN(region->written_kib, region->rss_kib);
	uint64_t code = region->is_code ? clean : 0, relocations, code_pss;

	if (code && module->code.size)
		code = MIN(code,
			   kib_within(region, opened, module->code.offset, module->code.size));
	relocations = MIN(clean - code, kib_within(region, opened, module->relocations.offset,
						   module->relocations.size));
	parts[PART_CODE] += code;
	parts[PART_RELOCATIONS] += relocations;
	parts[PART_READ_ONLY] += clean - code - relocations;
	parts[PART_WRITTEN] += region->rss_kib - clean;
	code_pss = code ? region->pss_kib * code / region->rss_kib : 0;
	module->memory.code_pss_kib += code_pss;
	module->memory.data_pss_kib += region->pss_kib - code_pss;
}

static int compare_modules(const void *left, const void *right, void *executable)
{
	const struct module_memory *a = left, *b = right;
	int order = COMPARE(!g_strcmp0(b->path, executable), !g_strcmp0(a->path, executable));

	order = order ? order : COMPARE(module_memory_rss(b), module_memory_rss(a));
	return order ? order : g_strcmp0(a->path, b->path);
}

static void list_module(G_GNUC_UNUSED void *file, void *module, void *modules)
{
	g_array_append_val(modules, ((struct mapped_module *)module)->memory);
}

static struct memory divide(const GArray *regions, pid_t thread)
{
	g_autoptr(GHashTable) by_file = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autofree char *executable = process_executable(thread);
	g_auto(descriptor) opened = residency_open(thread);
	struct memory memory = { .modules =
					 g_array_new(false, false, sizeof(struct module_memory)) };

	for (guint i = 0; i < regions->len; i++) {
		const struct region *region = &g_array_index(regions, struct region, i);

		if (region->is_code && !g_hash_table_contains(by_file, region->mapping.file))
			g_hash_table_insert(by_file, (char *)region->mapping.file,
					    module_of(region, thread));
	}
	for (guint i = 0; i < regions->len; i++) {
		const struct region *region = &g_array_index(regions, struct region, i);
		struct mapped_module *module = g_hash_table_lookup(by_file, region->mapping.file);
		struct memory_share *share = region->mapping.path ? &memory.other_files :
					     region->is_stack	  ? &memory.stack :
								    &memory.heap;

		if (module) {
			add_to_module(module, region, opened);
		} else {
			share->rss_kib += region->rss_kib;
			share->pss_kib += region->pss_kib;
		}
	}
	g_hash_table_foreach(by_file, list_module, memory.modules);
	g_array_sort_with_data(memory.modules, compare_modules, executable);
	return memory;
}

static void program_memory_free(void *program)
{
	g_clear_pointer(&((struct program_memory *)program)->memory.modules, g_array_unref);
	g_free(program);
}

static struct program_memory *program_of(struct breakdown *breakdown, pid_t thread)
{
	g_autofree char *executable = process_executable(thread);
	const char *name;

	if (!breakdown->programs) {
		breakdown->programs = g_hash_table_new_full(NULL, NULL, NULL, program_memory_free);
		breakdown->paths = g_string_chunk_new(PAGE_BYTES);
	}
	name = g_string_chunk_insert_const(breakdown->paths, executable ? executable : "");
	if (!g_hash_table_contains(breakdown->programs, name))
		g_hash_table_insert(breakdown->programs, (char *)name,
				    g_new0(struct program_memory, 1));
	return g_hash_table_lookup(breakdown->programs, name);
}

static bool take_if_larger(struct breakdown *breakdown, struct program_memory *program,
			   pid_t thread, uint64_t rss_kib, GError **error)
{
	g_autoptr(GArray) regions = NULL;

	if (rss_kib <= program->rss_kib)
		return true;
	regions = residency_regions(thread, breakdown->paths, error);
	if (regions && regions->len) {
		g_clear_pointer(&program->memory.modules, g_array_unref);
		*program = (struct program_memory){ divide(regions, thread), rss_kib };
	}
	return regions;
}

bool breakdown_sample(struct breakdown *breakdown, pid_t thread, GError **error)
{
	struct program_memory *program = program_of(breakdown, thread);
	struct thread_status status;

	thread_status_read(thread, &status);
	breakdown->peak_kib = MAX(breakdown->peak_kib, status.peak_kib);
	if (!take_if_larger(breakdown, program, thread, status.rss_kib, error))
		return false;
	if (program->rss_kib > breakdown->rss_kib) {
		g_clear_pointer(&breakdown->memory.modules, g_array_unref);
		breakdown->memory = program->memory;
		breakdown->rss_kib = program->rss_kib;
		g_array_ref(breakdown->memory.modules);
	}
	return true;
}

void breakdown_sample_before_exec(struct breakdown *breakdown, pid_t thread)
{
	struct thread_status status;

	thread_status_read(thread, &status);
	take_if_larger(breakdown, program_of(breakdown, thread), thread, status.rss_kib, NULL);
}

static void restore_code(struct module_memory *module, uint64_t rss_kib)
{
	if (!module || !module->parts_kib[PART_CODE])
		return;
	module->code_pss_kib = module->code_pss_kib * rss_kib / module->parts_kib[PART_CODE];
	module->parts_kib[PART_CODE] = rss_kib;
}

static GList *list_programs(const struct breakdown *breakdown)
{
	return breakdown->programs ? g_hash_table_get_values(breakdown->programs) : NULL;
}

void breakdown_restore_code(struct breakdown *breakdown, const char *path, uint64_t rss_kib)
{
	g_autoptr(GList) programs = list_programs(breakdown);

	restore_code(memory_find(&breakdown->memory, path), rss_kib);
	for (const GList *each = programs; each; each = each->next)
		restore_code(memory_find(&((struct program_memory *)each->data)->memory, path),
			     rss_kib);
}

const struct memory *breakdown_process_with(const struct breakdown *breakdown, const char *path)
{
	g_autoptr(GList) programs = list_programs(breakdown);
	const struct program_memory *largest = NULL;

	if (memory_find(&breakdown->memory, path))
		return &breakdown->memory;
	for (const GList *each = programs; each; each = each->next) {
		const struct program_memory *program = each->data;

		if (memory_find(&program->memory, path) &&
		    (!largest || program->rss_kib > largest->rss_kib))
			largest = program;
	}
	return largest ? &largest->memory : &breakdown->memory;
}

void breakdown_clear(struct breakdown *breakdown)
{
	g_clear_pointer(&breakdown->memory.modules, g_array_unref);
	g_clear_pointer(&breakdown->programs, g_hash_table_unref);
	g_clear_pointer(&breakdown->paths, g_string_chunk_free);
	*breakdown = (struct breakdown){ 0 };
}
