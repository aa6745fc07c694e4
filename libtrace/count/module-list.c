/* SPDX-License-Identifier: MIT */
#include "count/module-list.h"

#include <dlfcn.h>

#include "count/idmap.h"

enum { UNSEEN, ARRIVING, LISTED, LEAVING };

/* By the record's number: one build under one name is loaded at most once at a time. */
static struct listed_module {
	uint32_t state;
	uintptr_t base, start, end;
	const void *announcer; /* the thread that owes the clients its load event */
} modules[MAX_LISTED_MODULES];

static uint32_t highest;
static THREAD_LOCAL bool has_news;

uint32_t module_list_limit(void)
{
	return load(&highest) + 1;
}

void module_list_add(uint32_t number, const struct image *image)
{
	struct listed_module *module = number < MAX_LISTED_MODULES ? &modules[number] : NULL;

	if (!module || load(&module->state) != UNSEEN ||
	    !compare_swap(&module->state, UNSEEN, ARRIVING))
		return;
	raise_to(&highest, number);
	module->base = image->base;
	image_extent(image, &module->start, &module->end);
	module->announcer = &has_news;
	store(&module->state, LISTED);
	store(&has_news, true);
}

bool module_list_has_news(void)
{
	return has_news;
}

void module_list_take_news(module_listener *loaded)
{
	if (!exchange(&has_news, false))
		return;
	for (uint32_t number = 1; number < module_list_limit(); number++)
		if (load(&modules[number].announcer) == &has_news &&
		    compare_swap(&modules[number].announcer, &has_news, NULL))
			loaded(number);
}

static void unlist(uint32_t number, module_listener *leaving)
{
	struct listed_module *module = &modules[number];

	if (!compare_swap(&module->state, LISTED, LEAVING))
		return;
	store(&module->announcer, NULL);
	leaving(number);
	idmap_forget(module->start, module->end);
	store(&module->state, UNSEEN);
}

void module_list_remove_at(uintptr_t address, module_listener *leaving)
{
	for (uint32_t number = 1; number < module_list_limit(); number++)
		if (module_list_has(number) && address >= modules[number].start &&
		    address < modules[number].end)
			unlist(number, leaving);
}

/* It reads nothing of the module, which another thread may be unloading. */
static bool is_mapped(uintptr_t address)
{
	struct dl_find_object found;

	return !_dl_find_object((void *)address, &found);
}

void module_list_remove_unmapped(module_listener *leaving)
{
	for (uint32_t number = 1; number < module_list_limit(); number++) {
		uintptr_t start = modules[number].start;

		if (module_list_has(number) && !is_mapped(start) && modules[number].start == start)
			unlist(number, leaving);
	}
}

bool module_list_has(uint32_t number)
{
	return load(&modules[number].state) == LISTED;
}

bool module_list_base(uint32_t number, uintptr_t *base)
{
	if (number >= MAX_LISTED_MODULES || load(&modules[number].state) < LISTED)
		return false;
	*base = modules[number].base;
	return true;
}
