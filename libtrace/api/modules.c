/* SPDX-License-Identifier: MIT */
#include "api/modules.h"

#include "api/clients.h"
#include "api/events.h"
#include "count/module-list.h"
#include "count/module.h"

static void tell_loaded(uint32_t number)
{
	events_tell(MODULE_LOADED, number);
}

static void tell_unloading(uint32_t number)
{
	events_tell(MODULE_UNLOADING, number);
}

void modules_announce(void)
{
	module_list_take_news(tell_loaded);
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
	module_list_remove_at(address, tell_unloading);
}

void modules_sweep(void)
{
	module_list_remove_unmapped(tell_unloading);
	events_announce();
}

void modules_collect(struct collection *collection)
{
	for (uint32_t number = 1; number < module_list_limit(); number++)
		if (module_list_has(number))
			collection_add(collection, number);
}

int hotorder_module_name(hotorder_id module, const char **name, const char **path)
{
	const struct module_names *names;
	uintptr_t base;

	if (module >= MAX_LISTED_MODULES || !module_list_base((uint32_t)module, &base))
		return -ENOENT;
	names = module_names_of((uint32_t)module);
	if (!names)
		return -ENOENT;
	if (name)
		*name = record_module_name(names->soname, names->path);
	if (path)
		*path = names->path;
	return 0;
}
