/* SPDX-License-Identifier: MIT */
#include "api/modules.h"

#include "api/clients.h"
#include "api/events.h"
#include "api/idmap.h"
#include "module.h"

enum { UNSEEN, ARRIVING, LISTED, LEAVING };

/* By the record's number: one build under one name is loaded at most once at a time. */
static struct listed_module {
	uint32_t state;
	uintptr_t base, start, end;
	const void *announcer; /* the thread that owes the clients its load event */
} modules[MAX_LISTED_MODULES];

static THREAD_LOCAL bool has_news;

static uint32_t number_limit(void)
{
	uint32_t limit = load(&record.run->module_count) + 1;

	return limit < MAX_LISTED_MODULES ? limit : MAX_LISTED_MODULES;
}

void modules_note(uint32_t number, const struct image *image)
{
	struct listed_module *module = number < MAX_LISTED_MODULES ? &modules[number] : NULL;

	if (!module || load(&module->state) != UNSEEN ||
	    !compare_swap(&module->state, UNSEEN, ARRIVING))
		return;
	module->base = image->base;
	image_extent(image, &module->start, &module->end);
	module->announcer = &has_news;
	store(&module->state, LISTED);
	store(&has_news, true);
}

bool modules_have_news(void)
{
	return has_news;
}

void modules_announce(void)
{
	if (!exchange(&has_news, false))
		return;
	for (uint32_t number = 1; number < number_limit(); number++)
		if (load(&modules[number].announcer) == &has_news &&
		    compare_swap(&modules[number].announcer, &has_news, NULL))
			events_tell(MODULE_LOADED, number);
}

static void unlist(uint32_t number)
{
	struct listed_module *module = &modules[number];

	if (!compare_swap(&module->state, LISTED, LEAVING))
		return;
	store(&module->announcer, NULL);
	events_tell(MODULE_UNLOADING, number);
	idmap_forget(module->start, module->end);
	store(&module->state, UNSEEN);
}

void modules_finalizing(uintptr_t address)
{
	uintptr_t start, end;
	struct image image;

	if (!clients_exist() || !module_find_image(address, &image))
		return;
	image_extent(&image, &start, &end);
	clients_shut_down(start, end);
}

/* The loader's lock is held, so nothing can be loaded in the module's place before we are done. */
void modules_finalized(uintptr_t address)
{
	for (uint32_t number = 1; number < number_limit(); number++)
		if (load(&modules[number].state) == LISTED && address >= modules[number].start &&
		    address < modules[number].end)
			unlist(number);
}

void modules_sweep(void)
{
	for (uint32_t number = 1; number < number_limit(); number++) {
		uintptr_t start = modules[number].start;

		if (load(&modules[number].state) == LISTED && !module_is_mapped(start) &&
		    modules[number].start == start)
			unlist(number);
	}
	events_announce();
}

bool modules_base(uint32_t number, uintptr_t *base)
{
	if (number >= MAX_LISTED_MODULES || load(&modules[number].state) < LISTED)
		return false;
	*base = modules[number].base;
	return true;
}

void modules_collect(struct collection *collection)
{
	for (uint32_t number = 1; number < number_limit(); number++)
		if (load(&modules[number].state) == LISTED)
			collection_add(collection, number);
}

int hotorder_module_name(hotorder_id module, const char **name, const char **path)
{
	const struct module_cell *cell;

	if (module >= MAX_LISTED_MODULES || load(&modules[module].state) < LISTED)
		return -ENOENT;
	cell = module_cell_of((uint32_t)module);
	if (name)
		*name = record_module_name(cell->soname, cell->path);
	if (path)
		*path = cell->path;
	return 0;
}
