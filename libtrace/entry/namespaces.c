/* SPDX-License-Identifier: MIT */
/*
 * Libraries that dlmopen loads have a libc of their own, and cannot see us. Their
 * calls are lost, so we name them.
 *
 * dlmopen searches its caller's RUNPATH, so we can act only before it and must then
 * jump to it. We note the name that it was given, and look at what was loaded later.
 */
#include "entry/namespaces.h"

#include <dlfcn.h>

#include "count/module.h"
#include "count/program.h"
#include "count/uncounted.h"
#include "entry/next.h"
#include "sys/process.h"

#if __has_attribute(musttail)
#define ENDS_IN_JUMP
#define JUMP_TO __attribute__((musttail)) return
#else
#define ENDS_IN_JUMP __attribute__((optimize("O2", "optimize-sibling-calls")))
#define JUMP_TO return
#endif

static bool has_namespaces;

/* The executable may hold a copy of _r_debug, without the link to the next. */
static const struct r_debug_extended *second_namespace(void)
{
	const struct r_debug_extended *first = loaded_debug_state();

	return first && first->base.r_version >= 2 ? first->r_next : NULL;
}

/* This runs under the loader's lock on its lists, which is all that we want of dl_iterate_phdr. */
static int inspect_all(struct dl_phdr_info *info, size_t size, void *unused)
{
	struct image image;

	(void)info;
	(void)size;
	(void)unused;
	for (const struct r_debug_extended *each = second_namespace(); each; each = each->r_next)
		for (const struct link_map *map = each->base.r_map; map; map = map->l_next)
			if (module_find_image((uintptr_t)map->l_ld, &image) &&
			    program_image_is_instrumented(&image))
				uncounted_note(&image, UNCOUNTED_NAMESPACE);
	return 1;
}

void namespaces_inspect(void)
{
	KEEP_ERRNO;

	if (!load(&has_namespaces))
		return;
	dl_iterate_phdr(inspect_all, NULL);
	uncounted_withdraw_suspicions();
}

/* A thread that the fork has left behind may hold that lock for ever. */
static void leave_to_parent(void)
{
	store(&has_namespaces, false);
}

static NOINLINE void before_loading(const char *name)
{
	KEEP_ERRNO;
	static bool watches_forks;

	if (!exchange(&watches_forks, true))
		__register_atfork(NULL, NULL, leave_to_parent, NULL);
	namespaces_inspect();
	uncounted_suspect(name);
	store(&has_namespaces, true);
}

EXPORT ENDS_IN_JUMP void *dlmopen(Lmid_t namespace, const char *name, int flags)
{
	if (namespace != LM_ID_BASE && name)
		before_loading(name);
	JUMP_TO NEXT(dlmopen)(namespace, name, flags);
}
