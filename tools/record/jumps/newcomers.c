/* SPDX-License-Identifier: MIT */
#include "record/jumps/newcomers.h"

#include <string.h>

#include "record/jumps/outside.h"

static void newcomer_clear(void *module)
{
	watched_module_release(&((struct newcomer *)module)->plan->module);
}

/* A library may have been loaded again at the same address. */
static bool has_jumps(const struct jump_run *run, const struct newcomer *module, pid_t thread)
{
	const struct placement *placement =
		run ? jump_run_find(run, module->plan, module->bias) : NULL;
	g_autofree struct outside *outside = NULL;
	g_auto(descriptor) memory = -1;

	if (!placement || module->is_executable)
		return placement;
	outside = g_new(struct outside, 1);
	memory = process_open_memory(thread);
	outside_init(outside, placement, memory);
	return memory < 0 || outside_has_jumps(outside);
}

static void add_if_new(const struct jumper *jumper, GArray *modules, struct newcomer module,
		       pid_t thread)
{
	if (has_jumps(jumper->own_run, &module, thread))
		return;
	watched_module_hold(&module.plan->module);
	g_array_append_val(modules, module);
}

/* Its code may have been moved to huge pages, and then no mapping shows its file. */
static void add_executable(struct jumper *jumper, GArray *modules, const char *path, pid_t thread)
{
	g_autofree char *link = g_strdup_printf("/proc/%d/exe", thread);
	g_autoptr(WatchedModule) module = NULL;
	struct stat status;
	char file[64];
	uint64_t entry;

	if (!path || stat(link, &status))
		return;
	g_snprintf(file, sizeof(file), "%ju %ju", (uintmax_t)status.st_dev,
		   (uintmax_t)status.st_ino);
	module = module_select_find(
		jumper->selector,
		&(struct code_mapping){ .inode = status.st_ino, .file = file, .path = path },
		thread, true);
	entry = module ? process_entry_point(thread, jump_plan_of(module)->is_32_bit ? 4 : 8) : 0;
	if (entry)
		add_if_new(jumper, modules,
			   (struct newcomer){ jump_plan_of(module), entry - module->entry_point,
					      true },
			   thread);
}

GArray *newcomers_find(struct jumper *jumper, const struct memory_map *map, pid_t thread)
{
	GArray *modules = g_array_new(false, false, sizeof(struct newcomer));
	g_autofree char *executable = process_executable(thread);

	g_array_set_clear_func(modules, newcomer_clear);
	add_executable(jumper, modules, executable, thread);
	for (guint i = 0; i < map->code->len; i++) {
		const struct code_mapping *mapping = memory_map_code(map, i);
		g_autoptr(WatchedModule) module =
			g_strcmp0(mapping->path, executable) ?
				module_select_find(jumper->selector, mapping, thread, false) :
				NULL;

		if (module && module->code_offset - mapping->offset < mapping->end - mapping->start)
			add_if_new(jumper, modules,
				   (struct newcomer){ jump_plan_of(module),
						      watched_module_bias(module, mapping), false },
				   thread);
	}
	return modules;
}

bool newcomers_check_private(const GArray *modules, const struct memory_map *map, GError **error)
{
	for (guint i = 0; i < modules->len; i++) {
		const struct newcomer *module = &g_array_index(modules, struct newcomer, i);
		const struct plan *plan = module->plan->plan;
		const uint64_t start = module->bias + plan->origin;
		const uint64_t end =
			start + plan_sites(plan)[plan->site_count - 1].offset + JUMP_BYTES;

		for (guint j = 0; j < map->shared->len; j++)
			if (memory_map_shared(map, j)->start < end &&
			    memory_map_shared(map, j)->end > start)
				return fail(error, "it has moved the code of %s to shared memory",
					    module->plan->module.name);
	}
	return true;
}
