/* SPDX-License-Identifier: MIT */
/*
 * Traps are written through /proc/PID/mem, which gives the process a private copy
 * of the page, so the file never changes. A trap is one byte: running threads see
 * the old instruction or the trap, and none need be stopped.
 */
#include "record/traps/space.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bitset.h"
#include "base/extent.h"
#include "base/file.h"

#define PAGE UINT64_C(4096)

static struct armed_module *module_at(const struct space *space, size_t index)
{
	return &g_array_index(space->modules, struct armed_module, index);
}

static uint64_t address_of(const struct armed_module *module, size_t site)
{
	return module->bias + sites_at(module->sites, site)->address;
}

static void module_clear(void *module)
{
	g_free(((struct armed_module *)module)->removed);
}

struct space *space_new(pid_t thread, struct run_counts *counts)
{
	struct space *space = g_new0(struct space, 1);

	space->memory = process_open_memory(thread);
	space->counts = counts;
	space->modules = g_array_new(false, false, sizeof(struct armed_module));
	g_array_set_clear_func(space->modules, module_clear);
	return space;
}

struct space *space_copy(struct space *parent, pid_t child)
{
	struct space *space = space_new(child, parent->counts);

	parent->has_forked = true;
	space->vdso = parent->vdso;
	space->vdso_code = parent->vdso_code;
	for (guint i = 0; i < parent->modules->len; i++) {
		struct armed_module module = *module_at(parent, i);

		module.removed = g_memdup2(module.removed, (bitset_words(module.sites->all->len) +
							    1) * sizeof(uint64_t));
		module.is_copy = true;
		g_array_append_val(space->modules, module);
	}
	return space;
}

void space_free(struct space *space)
{
	descriptor_close(space->memory);
	g_array_unref(space->modules);
	g_free(space);
}

void space_connect(struct space *space, pid_t thread)
{
	g_auto(MemoryMap) map = { 0 };

	descriptor_close(space->memory);
	space->memory = process_open_memory(thread);
	memory_map_read(&map, thread, NULL);
	space->vdso = map.vdso;
}

struct vdso_code space_vdso_code(struct space *space, pid_t thread)
{
	struct registers registers;

	if (!space->vdso_code.system_call && registers_read(thread, &registers))
		space->vdso_code = vdso_code_find(space->memory, registers_are_32_bit(&registers),
						  space->vdso);
	return space->vdso_code;
}

static size_t next_site(const struct armed_module *module, const uint64_t *chosen, size_t from)
{
	return chosen ? bitset_next(chosen, module->sites->all->len, from, true) : from;
}

/*
 * Arms or disarms the chosen sites, or all, a page at a time. A byte that is not
 * what we expect is left alone: the program has changed its own code.
 */
static void patch(const struct space *space, const struct armed_module *module,
		  const uint64_t *chosen, bool arm)
{
	size_t count = module->sites->all->len;
	uint8_t bytes[PAGE];

	for (size_t i = next_site(module, chosen, 0); i < count;) {
		uint64_t start = address_of(module, i), room = PAGE - start % PAGE, changed = 0;
		bool is_read = pread(space->memory, bytes, room, (off_t)start) == (ssize_t)room;

		for (; i < count && address_of(module, i) - start < room;
		     i = next_site(module, chosen, i + 1)) {
			uint8_t original = sites_at(module->sites, i)->original;
			uint64_t offset = address_of(module, i) - start;

			if (!is_read || bytes[offset] != (arm ? original : TRAP_INSTRUCTION))
				continue;
			bytes[offset] = arm ? TRAP_INSTRUCTION : original;
			changed = offset + 1;
		}
		if (changed && pwrite(space->memory, bytes, changed, (off_t)start) < 0)
			return; /* the process has ended, or the kernel forbids it */
	}
}

static bool lies_in(const struct armed_module *module, const struct code_mapping *mapping)
{
	return module->inode == mapping->inode &&
	       module->bias + module->sites->module.code_address - mapping->start <
		       mapping->end - mapping->start;
}

static bool is_mapped(const struct armed_module *module, const struct memory_map *map)
{
	for (guint i = 0; i < map->code->len; i++)
		if (lies_in(module, memory_map_code(map, i)))
			return true;
	return false;
}

static bool is_known(const struct space *space, const struct code_mapping *mapping)
{
	for (guint i = 0; i < space->modules->len; i++)
		if (lies_in(module_at(space, i), mapping))
			return true;
	return false;
}

static void add_module(struct space *space, const struct code_mapping *mapping, pid_t thread,
		       struct module_select *selector, bool is_executable)
{
	g_autoptr(WatchedModule) found =
		module_select_find(selector, mapping, thread, is_executable);
	struct sites *sites = sites_of(found);
	struct armed_module module;

	if (!found || found->code_offset - mapping->offset >= mapping->end - mapping->start)
		return;
	module = (struct armed_module){
		.sites = sites,
		.counts = run_counts_module(space->counts, found, is_executable),
		.bias = watched_module_bias(found, mapping),
		.inode = mapping->inode,
		.removed = bitset_new(sites->all->len),
		.is_executable = is_executable,
	};
	if (!module.counts->reached)
		module.counts->reached = bitset_new(sites->all->len);
	g_array_append_val(space->modules, module);
	patch(space, &module, NULL, true);
	if (!space_holds_trap(space, address_of(&module, 0)) && !kill(thread, 0))
		module_select_skip(
			selector, found->name,
			"no trap could be written; the kernel's proc_mem.force_override may forbid that");
}

bool space_is_recorded(const struct space *space)
{
	for (guint i = 0; i < space->modules->len; i++)
		if (module_at(space, i)->sites->module.entries)
			return true;
	return false;
}

void space_scan(struct space *space, pid_t thread, struct module_select *selector)
{
	g_autofree char *executable = process_executable(thread);
	g_auto(MemoryMap) map = { 0 };

	if (space->memory < 0 || !memory_map_read(&map, thread, NULL) || !map.code->len)
		return;
	space->vdso = map.vdso;
	for (guint i = space->modules->len; i--;)
		if (!module_at(space, i)->is_executable && !is_mapped(module_at(space, i), &map))
			g_array_remove_index(space->modules, i);
	for (guint i = 0; i < map.code->len; i++) {
		const struct code_mapping *mapping = memory_map_code(&map, i);

		if (!is_known(space, mapping))
			add_module(space, mapping, thread, selector,
				   !g_strcmp0(mapping->path, executable));
	}
}

void space_forget(struct space *space, uint64_t start, uint64_t size)
{
	for (guint i = space->modules->len; i--;) {
		const struct armed_module *module = module_at(space, i);

		if (!module->is_executable && address_of(module, 0) >= start &&
		    address_of(module, module->sites->all->len - 1) - start < size) {
			patch(space, module, NULL, false); /* in case the call fails */
			g_array_remove_index(space->modules, i);
		}
	}
}

bool space_find_trap(const struct space *space, uint64_t address, struct trap *trap)
{
	for (guint i = 0; i < space->modules->len; i++) {
		trap->module = module_at(space, i);
		if (sites_find(trap->module->sites, address - trap->module->bias, &trap->site))
			return true;
	}
	return false;
}

bool space_holds_trap(const struct space *space, uint64_t address)
{
	uint8_t byte;

	return pread(space->memory, &byte, 1, (off_t)address) == 1 && byte == TRAP_INSTRUCTION;
}

static void note_caller(const struct space *space, const struct registers *registers)
{
	uint64_t address = registers_return_address(registers, space->memory);

	for (guint i = 0; i < space->modules->len; i++) {
		const struct armed_module *module = module_at(space, i);
		uint32_t caller =
			watched_module_caller(&module->sites->module, address - module->bias);

		if (caller != NONE)
			run_counts_note_caller(space->counts,
					       (struct watched_function){ module->counts, caller });
	}
}

bool space_remove_trap(struct space *space, struct trap trap)
{
	if (pwrite(space->memory, &sites_at(trap.module->sites, trap.site)->original, 1,
		   (off_t)address_of(trap.module, trap.site)) != 1)
		return false;
	bitset_add(trap.module->removed, trap.site);
	return true;
}

static bool copy_memory(int memory, uint64_t to, uint64_t from, uint64_t size)
{
	uint8_t bytes[PAGE];

	for (uint64_t at = 0; at < size; at += PAGE)
		if (pread(memory, bytes, PAGE, (off_t)(from + at)) != PAGE ||
		    pwrite(memory, bytes, PAGE, (off_t)(to + at)) != PAGE)
			return false;
	return true;
}

/* The copy is made elsewhere and then moved, since other threads may be running the code. */
static bool replace_by_copy(int memory, struct injection *injection,
			    const struct code_mapping *mapping)
{
	const uint64_t size = mapping->end - mapping->start;
	int64_t copy = injection_call(
		injection, &(struct injected_call){ CALL_MMAP,
						    { 0, size, PROT_READ | PROT_EXEC,
						      MAP_PRIVATE | MAP_ANONYMOUS, UINT64_MAX } });

	return copy > 0 && copy_memory(memory, (uint64_t)copy, mapping->start, size) &&
	       injection_call(injection, &(struct injected_call){ CALL_MREMAP,
								  { (uint64_t)copy, size, size,
								    MREMAP_MAYMOVE | MREMAP_FIXED,
								    mapping->start } }) > 0;
}

bool space_unshare(struct space *space, pid_t thread, uint64_t address, int *status)
{
	g_auto(MemoryMap) map = { 0 };
	struct injection injection;
	bool done = false;

	if (!memory_map_read(&map, thread, NULL) ||
	    (thread_has_own_filter(thread) && !tracee_suspend_seccomp(thread, true)) ||
	    !injection_begin(&injection, thread, space_vdso_code(space, thread)))
		return false;
	for (guint i = 0; i < map.shared->len; i++)
		if (address >= memory_map_shared(&map, i)->start &&
		    address < memory_map_shared(&map, i)->end)
			done = replace_by_copy(space->memory, &injection,
					       memory_map_shared(&map, i));
	injection_end(&injection);
	tracee_suspend_seccomp(thread, false);
	if (injection.status != -1)
		*status = injection.status;
	return done;
}

enum trap_result space_count_trap(struct space *space, struct trap trap,
				  const struct registers *registers)
{
	const struct site *site = sites_at(trap.module->sites, trap.site);
	const GArray *entries = trap.module->sites->module.entries;
	struct watched_function function = { trap.module->counts, site->function };
	bool is_first = !bitset_has(function.module->reached, trap.site), is_hit = false;

	if (site->kind == SITE_LOADER)
		return TRAP_REPEATED;
	bitset_add(function.module->reached, trap.site);
	if (site->kind == SITE_ENTRY && entry_at(entries, site->function)->has_return_address)
		note_caller(space, registers);
	if (site->kind == SITE_ENTRY)
		is_hit = run_counts_note_entry(space->counts, function);
	else
		run_counts_note_need(space->counts, function);
	if (is_first)
		return TRAP_FIRST;
	return is_hit ? TRAP_NEW_INTERVAL : TRAP_REPEATED;
}

void space_rearm(struct space *space)
{
	for (guint i = 0; i < space->modules->len; i++) {
		struct armed_module *module = module_at(space, i);
		size_t count = module->sites->all->len;
		g_autofree uint64_t *chosen = bitset_new(count);

		bitset_for_each(site, module->removed, count)
			if (sites_at(module->sites, site)->kind == SITE_ENTRY)
				bitset_add(chosen, site);
		patch(space, module, chosen, true);
		for (size_t word = 0; word < bitset_words(count); word++)
			module->removed[word] &= ~chosen[word];
	}
}

void space_restore(struct space *space)
{
	for (guint i = 0; i < space->modules->len; i++)
		patch(space, module_at(space, i), NULL, false);
}

void space_discard(struct space *space, pid_t thread, int *status)
{
	g_autoptr(GArray) pages = g_array_new(false, false, sizeof(uint64_t));

	for (guint i = 0; i < space->modules->len; i++) {
		for (guint site = 0; site < module_at(space, i)->sites->all->len; site++) {
			uint64_t page = address_of(module_at(space, i), site) & -PAGE;

			if (!pages->len || g_array_index(pages, uint64_t, pages->len - 1) != page)
				g_array_append_val(pages, page);
		}
	}
	tracee_advise(thread, space->vdso_code, pages, PAGE, MADV_DONTNEED, status);
	g_array_set_size(space->modules, 0);
}

static void restore_mapping(int memory, const struct code_mapping *mapping, pid_t thread)
{
	g_autofree char *path = code_mapping_find_file(mapping, thread);
	g_auto(descriptor) file = path ? file_open(NULL, path, NULL) : -1;
	uint8_t ours[PAGE], theirs[PAGE];

	for (uint64_t at = 0; at < mapping->end - mapping->start; at += PAGE) {
		ssize_t size = pread(file, theirs, PAGE, (off_t)(mapping->offset + at));
		off_t address = (off_t)(mapping->start + at);

		if (size <= 0 || pread(memory, ours, (size_t)size, address) != size)
			return;
		if (!memcmp(ours, theirs, (size_t)size))
			continue;
		for (ssize_t i = 0; i < size; i++)
			if (ours[i] == TRAP_INSTRUCTION)
				ours[i] = theirs[i];
		if (pwrite(memory, ours, (size_t)size, address) < 0)
			return;
	}
}

static bool restore_through(pid_t thread)
{
	g_auto(descriptor) memory = process_open_memory(thread);
	g_auto(MemoryMap) map = { 0 };

	memory_map_read(&map, thread, NULL);
	for (guint i = 0; i < map.code->len; i++)
		restore_mapping(memory, memory_map_code(&map, i), thread);
	return map.code->len;
}

void space_restore_from_files(pid_t process)
{
	g_autoptr(GArray) threads = process_threads(process);

	/* One that has ended shows no memory. The oldest are the least likely to end now. */
	for (guint i = 0; i < threads->len; i++)
		if (restore_through(g_array_index(threads, pid_t, i)))
			return;
}
