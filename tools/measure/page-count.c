/* SPDX-License-Identifier: MIT */
/*
 * Counts executed pages from the page tables, with no trap or signal.
 *
 * A fault maps the pages around it too, but never beyond its own mapping. So
 * each page of code is made a mapping of its own, by giving every other one a
 * flag that changes nothing else. A page is then present only if it was used.
 */
#include "measure/page-count.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bitset.h"
#include "base/file.h"
#include "base/text.h"
#include "layout/workload.h"
#include "process/injection.h"
#include "process/residency.h"

/* Clean pages of a file are left out of core dumps anyway. */
#define HARMLESS_ADVICE MADV_DONTDUMP
#define DEFAULT_MAX_MAPPINGS 65530
#define HUGE_PAGE_BYTES (UINT64_C(2) << 20)

/* A stretch of one module's code in a process. */
struct mapping {
	struct counted_module *module;
	uint64_t address, first, pages; /* `first` is its place among the module's pages */
	bool is_split; /* into single pages */
	bool goes_on; /* the kernel's mapping has more pages after the code */
};

struct address_space {
	GArray *mappings;
	uint64_t vdso, total_mappings;
};

static void module_free(void *pointer)
{
	struct counted_module *module = pointer;

	descriptor_close(module->fd);
	g_free(module->executed);
	g_free(module->path);
	g_free(module);
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE((uintptr_t)a, (uintptr_t)b);
}

void page_count_init(struct page_count *count)
{
	*count = (struct page_count){
		.modules = g_ptr_array_new(),
		.by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, module_free),
		.addresses = g_tree_new(compare_addresses),
	};
}

void page_count_clear(struct page_count *count)
{
	g_clear_pointer(&count->modules, g_ptr_array_unref);
	g_clear_pointer(&count->by_file, g_hash_table_unref);
	g_clear_pointer(&count->addresses, g_tree_unref);
}

static struct counted_module *find_module(struct page_count *count, const struct code_mapping *code,
					  pid_t thread)
{
	struct counted_module *module = g_hash_table_lookup(count->by_file, code->file);
	g_autofree char *path = NULL;

	if (module)
		return module->fd >= 0 ? module : NULL;
	path = code_mapping_find_file(code, thread);
	module = g_new0(struct counted_module, 1);
	module->path = g_strdup(code->path);
	module->fd =
		path && code_layout_read(path, &module->code) ? file_open(NULL, path, NULL) : -1;
	g_hash_table_insert(count->by_file, g_strdup(code->file), module);
	if (module->fd < 0)
		return NULL;
	module->first_page = module->code.offset / PAGE_BYTES;
	module->total_pages =
		(module->code.offset + module->code.size - 1) / PAGE_BYTES + 1 - module->first_page;
	module->executed = bitset_new(module->total_pages);
	g_ptr_array_add(count->modules, module);
	return module;
}

static void add_mapping(struct address_space *space, struct counted_module *module, uint64_t start,
			uint64_t end, uint64_t offset)
{
	uint64_t first = offset / PAGE_BYTES, last = first + (end - start) / PAGE_BYTES;
	uint64_t from = MAX(first, module->first_page);
	uint64_t to = MIN(last, module->first_page + module->total_pages);
	struct mapping mapping = { module,
				   start + (from - first) * PAGE_BYTES,
				   from - module->first_page,
				   to - from,
				   last - first == 1,
				   last > to };
	GArray *all = space->mappings;
	struct mapping *before =
		all->len ? &g_array_index(all, struct mapping, all->len - 1) : NULL;

	if (from >= to)
		return;
	if (before && before->module == module && before->is_split && mapping.is_split &&
	    before->first + before->pages == mapping.first &&
	    before->address + before->pages * PAGE_BYTES == mapping.address)
		before->pages++;
	else
		g_array_append_val(all, mapping);
}

static struct address_space read_address_space(struct page_count *count, pid_t thread)
{
	g_autoptr(GError) error = NULL;
	g_auto(MemoryMap) map = { 0 };
	struct address_space space;

	if (!memory_map_read(&map, thread, &error))
		count->unread += g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES);
	space = (struct address_space){ g_array_new(false, false, sizeof(struct mapping)), map.vdso,
					map.total_mappings };
	for (guint i = 0; i < map.code->len; i++) {
		const struct code_mapping *code = memory_map_code(&map, i);
		struct counted_module *module = find_module(count, code, thread);

		if (module)
			add_mapping(&space, module, code->start, code->end, code->offset);
	}
	return space;
}

/* The program keeps at least a quarter of what the system allows. */
static uint64_t mappings_to_spare(void)
{
	g_autofree char *text = NULL;

	return (g_file_get_contents("/proc/sys/vm/max_map_count", &text, NULL, NULL) ?
			g_ascii_strtoull(text, NULL, 10) :
			DEFAULT_MAX_MAPPINGS) /
	       4 * 3;
}

static bool split(const struct mapping *mapping, const struct address_space *space, pid_t thread,
		  bool is_32_bit, int *status)
{
	g_autoptr(GArray) pages = g_array_new(false, false, sizeof(uint64_t));
	g_auto(descriptor) memory = process_open_memory(thread);

	for (uint64_t i = 0; i < mapping->pages + mapping->goes_on; i += 2) {
		uint64_t address = mapping->address + i * PAGE_BYTES;

		g_array_append_val(pages, address);
	}
	return tracee_advise(thread, vdso_code_find(memory, is_32_bit, space->vdso), pages,
			     PAGE_BYTES, HARMLESS_ADVICE, status);
}

void page_count_prepare(struct page_count *count, pid_t thread, bool is_32_bit, int *status)
{
	struct address_space space = read_address_space(count, thread);
	uint64_t most = mappings_to_spare();
	int before = *status;

	for (guint i = 0; i < space.mappings->len && *status == before; i++) {
		const struct mapping *mapping = &g_array_index(space.mappings, struct mapping, i);
		struct counted_module *module = mapping->module;

		module->mapped_at = mapping->address - mapping->first * PAGE_BYTES;
		g_tree_insert(count->addresses, (void *)(uintptr_t)mapping->address, NULL);
		if (mapping->is_split || module->problem)
			continue;
		if (space.total_mappings + mapping->pages > most)
			module->problem = "it has too many pages; raise vm.max_map_count";
		else if (thread_has_own_filter(thread))
			module->problem = "it was loaded under a seccomp filter";
		else if (split(mapping, &space, thread, is_32_bit, status))
			space.total_mappings += mapping->pages;
		else if (*status == before && !kill(thread, 0))
			module->problem = "the system would not split its mapping";
	}
	g_array_unref(space.mappings);
}

void page_count_note_executable(struct page_count *count, pid_t process)
{
	g_autofree char *link = g_strdup_printf("/proc/%d/exe", process);
	g_autofree char *path = g_file_read_link(link, NULL);

	for (guint i = 0; i < count->modules->len; i++)
		if (!g_strcmp0(((struct counted_module *)count->modules->pdata[i])->path, path))
			count->executable = count->modules->pdata[i];
	if (g_ptr_array_remove(count->modules, count->executable))
		g_ptr_array_insert(count->modules, 0, count->executable);
}

void page_count_collect(struct page_count *count, pid_t thread)
{
	g_auto(descriptor) pagemap = residency_open(thread);
	struct address_space space = read_address_space(count, thread);

	for (guint i = 0; i < space.mappings->len; i++) {
		const struct mapping *mapping = &g_array_index(space.mappings, struct mapping, i);
		g_autofree uint64_t *mapped = NULL;

		/* Such as a library that another thread has just mapped. */
		if (!mapping->is_split)
			continue;
		mapped = residency_pages(pagemap, mapping->address, mapping->pages);
		if (!mapped)
			mapping->module->problem = "the page table of a process could not be read";
		for (uint64_t page = 0; mapped && page < mapping->pages; page++)
			if (bitset_has(mapped, page))
				bitset_add(mapping->module->executed, mapping->first + page);
	}
	g_array_unref(space.mappings);
}

bool page_count_may_have_code_in(const struct page_count *count, uint64_t start, uint64_t size)
{
	GTreeNode *next = g_tree_lower_bound(count->addresses, (void *)(uintptr_t)start);

	return next && (uintptr_t)g_tree_node_key(next) - start < size;
}

/* The kernel reads the byte, so a file that has been cut short gives an error and no SIGBUS. */
static void touch_executed(const struct counted_module *module, const uint8_t *code)
{
	int ends[2];
	char byte;

	if (pipe2(ends, O_CLOEXEC))
		return;
	bitset_for_each(page, module->executed, module->total_pages)
		if (write(ends[1], code + page * PAGE_BYTES, 1) != 1 ||
		    read(ends[0], &byte, 1) != 1)
			break;
	close(ends[0]);
	close(ends[1]);
}

/* The kernel adds only what is cached, and does not read ahead in split mappings. */
static void read_into_cache(const struct counted_module *module)
{
	size_t bytes = module->total_pages * PAGE_BYTES;
	void *code = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_POPULATE, module->fd,
			  (off_t)(module->first_page * PAGE_BYTES));

	if (code != MAP_FAILED)
		munmap(code, bytes);
}

/*
 * What the same faults make resident in a mapping that is not split: we map the
 * code at the same alignment, touch those pages, and see what the kernel adds.
 */
static uint64_t replay_resident_kib(const struct counted_module *module)
{
	size_t bytes = module->total_pages * PAGE_BYTES;
	uint8_t *room =
		mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	g_auto(descriptor) pagemap = residency_open(getpid());
	g_autofree uint64_t *mapped = NULL;
	uint64_t resident = 0;
	uint8_t *code;

	if (room == MAP_FAILED)
		return ABSENT;
	code = mmap(room + (module->mapped_at - (uintptr_t)room) % HUGE_PAGE_BYTES, bytes,
		    PROT_READ, MAP_PRIVATE | MAP_FIXED, module->fd,
		    (off_t)(module->first_page * PAGE_BYTES));
	if (code != MAP_FAILED) {
		touch_executed(module, code);
		mapped = residency_pages(pagemap, (uintptr_t)code, module->total_pages);
	}
	for (uint64_t page = 0; mapped && page < module->total_pages; page++)
		resident += bitset_has(mapped, page);
	munmap(room, bytes + HUGE_PAGE_BYTES);
	return mapped ? resident * PAGE_BYTES / 1024 : ABSENT;
}

/* Windows are by link-time address, so that they are the same wherever the code was loaded. */
struct module_figures counted_module_figures(const struct counted_module *module)
{
	struct module_figures figures = { .total_pages = module->total_pages };
	uint64_t last_window = UINT64_MAX;

	if (module->problem)
		return (struct module_figures){ ABSENT, ABSENT, module->total_pages, ABSENT };
	bitset_for_each(page, module->executed, module->total_pages) {
		uint64_t window = (module->code.address + page * PAGE_BYTES) / WINDOW_BYTES;

		figures.pages++;
		figures.windows += window != last_window;
		last_window = window;
	}
	read_into_cache(module);
	figures.rss_kib = replay_resident_kib(module);
	return figures;
}
