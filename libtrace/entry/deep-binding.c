/* SPDX-License-Identifier: MIT */
/*
 * A library that is opened with RTLD_DEEPBIND prefers libc's definitions to ours, and
 * libc's hooks are empty. But before its constructors, every library calls gprof's
 * __gmon_start__ if anyone defines that, which libc does not. So we do, and there we
 * bind the library to our hooks and wrappers, as if it had been opened plainly.
 */
#include "entry/deep-binding.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include "count/module.h"
#include "count/program.h"
#include "count/run.h"
#include "count/uncounted.h"
#include "sys/imports.h"
#include "sys/process.h"

EXPORT void __gmon_start__(void);

struct binding {
	const struct link_map *self, *libc;
	struct image image;
	bool is_unprotected, has_failed;
};

static bool is_among(const struct link_map *map, const struct link_map *last)
{
	const struct link_map *each = _r_debug.r_map;

	while (each && each != map && each != last)
		each = each->l_next;
	return each == map;
}

/* dlopen holds the loader's lock for us. */
static bool has_third_definition(const struct binding *binding, const char *name)
{
	for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
		if (map != binding->self && map != binding->libc && loaded_defines(map, name))
			return true;
	return false;
}

static bool is_hook(const char *name)
{
	return text_starts_with(name, "__cyg_profile_func_") || text_equal(name, "__fentry__");
}

/* A lazy slot does not show where it will lead. A wrapper would lead on to a third definition. */
static bool should_be_ours(const struct binding *binding, const struct import *import)
{
	void *of_libc = loaded_function(binding->libc, import->name);
	bool is_lazy = image_holds(&binding->image, (uintptr_t)*import->slot);

	if (!of_libc || !image_has_data_at(&binding->image, (uintptr_t)import->slot))
		return false;
	if (*import->slot == of_libc && is_hook(import->name))
		return true;
	return (is_lazy || *import->slot == of_libc) &&
	       !has_third_definition(binding, import->name);
}

static bool make_writable(struct binding *binding, void **slot)
{
	const ElfW(Phdr) *relro = image_segment(&binding->image, PT_GNU_RELRO);

	if (binding->is_unprotected || !relro ||
	    (uintptr_t)slot - binding->image.base - relro->p_vaddr >= relro->p_memsz)
		return true;
	binding->is_unprotected = process_may_use_files() &&
				  !imports_protect(&binding->image, PROT_READ | PROT_WRITE);
	return binding->is_unprotected;
}

static void bind_import(const struct import *import, void *context)
{
	struct binding *binding = context;
	void *ours = loaded_function(binding->self, import->name);

	if (!ours || !should_be_ours(binding, import))
		return;
	if (make_writable(binding, import->slot))
		store(import->slot, ours);
	else
		binding->has_failed |= is_hook(import->name);
}

static void bind_library(uintptr_t address)
{
	struct binding binding = { .self = loaded_self(), .libc = loaded_library("libc.so.") };

	/* Behind libc, we get nobody's calls. */
	if (!is_among(binding.self, binding.libc) || !module_find_image(address, &binding.image))
		return;
	image_visit_imports(&binding.image, bind_import, &binding);
	if (binding.is_unprotected)
		imports_protect(&binding.image, PROT_READ);
	if (binding.has_failed)
		uncounted_note(&binding.image, UNCOUNTED_DEEP_BINDING);
}

/* The first call comes as the program starts, when nothing has been opened yet. */
void __gmon_start__(void)
{
	KEEP_ERRNO;
	static const struct link_map *last_at_start;
	static void (*next)(void);
	void *caller = __builtin_return_address(0);
	struct dl_find_object found;

	if (!last_at_start) {
		for (last_at_start = _r_debug.r_map; last_at_start->l_next;)
			last_at_start = last_at_start->l_next;
		next = (void (*)(void))imports_next("__gmon_start__");
	}
	if (!_dl_find_object(caller, &found) && !is_among(found.dlfo_link_map, last_at_start))
		bind_library((uintptr_t)caller);
	if (next)
		next();
}

static void check_import(const struct import *import, void *context)
{
	struct binding *binding = context;

	binding->has_failed |= is_hook(import->name) &&
			       image_has_data_at(&binding->image, (uintptr_t)import->slot) &&
			       *import->slot == loaded_function(binding->libc, import->name);
}

static void check_library(struct binding *binding)
{
	image_visit_imports(&binding->image, check_import, binding);
	if (binding->has_failed && is_among(loaded_self(), binding->libc))
		uncounted_note(&binding->image, UNCOUNTED_DEEP_BINDING);
}

void deep_binding_check(const struct link_map *library)
{
	KEEP_ERRNO;
	struct binding binding = { .libc = loaded_library("libc.so.") };

	if (run_is_recording() && library &&
	    module_find_image((uintptr_t)library->l_ld, &binding.image))
		check_library(&binding);
}

static int check_each(struct dl_phdr_info *info, size_t size, void *unused)
{
	struct binding binding = { .libc = loaded_library("libc.so.") };

	(void)size;
	(void)unused;
	image_from_loader(&binding.image, info);
	check_library(&binding);
	return 0;
}

void deep_binding_check_all(void)
{
	KEEP_ERRNO;

	if (run_is_recording() && program_can_be_surveyed())
		dl_iterate_phdr(check_each, NULL);
}
