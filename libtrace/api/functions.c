/* SPDX-License-Identifier: MIT */
#include "api/functions.h"

#include <string.h>

#include "api/clients.h"
#include "api/context.h"
#include "api/symtab.h"
#include "count/edge.h"
#include "count/idmap.h"
#include "count/module-list.h"
#include "count/module.h"
#include "count/registered.h"
#include "count/thread-counters.h"
#include "record/registry.h"

#define MAX_NAME_BYTES 65535
#define MAX_STUB_OFFSET 17 /* endbr64, and the longest way that compilers write the call */

struct counts {
	uint64_t calls, hits;
	bool found;
};

int hotorder_register_function(hotorder_id function, const char *module, const char *name)
{
	KEEP_ERRNO;
	int err = api_begin(HOTORDER_IN_CALLBACK);
	int result;

	if (err)
		return err;
	if (!module || !*module || !name || !*name)
		return -EINVAL;
	if (strlen(module) > MAX_NAME_BYTES || strlen(name) > MAX_NAME_BYTES)
		return -ENAMETOOLONG;
	result = registered_add(function, module, name);
	if (result < 0)
		return result;
	if (result != REGISTERED_AGAIN)
		clients_forget_function(function);
	if (result == REGISTERED_RENAMED)
		thread_counters_disable_caches();
	return 0;
}

/* A call that ends a function returns to the first byte after it. */
static hotorder_id holder_of(uintptr_t site)
{
	struct symtab_function function;
	struct image image;
	uint32_t number = module_at(site, &image);

	return number && symtab_find(&image, number, site - 1, true, &function) ? function.start :
										  site;
}

hotorder_id functions_id_of(const struct call *call)
{
	struct idmap_entry *entry;

	if (call->function != CALL_BY_SITE)
		return call->function == CALL_BY_ID ? call->site : call->function;
	entry = idmap_get(IDMAP_SITE, call->site);
	if (!entry)
		return holder_of(call->site);
	if (!load(&entry->value))
		store(&entry->value, (void *)holder_of(call->site));
	return (hotorder_id)entry->value;
}

/* Clients follow these IDs, so each must lie in the module that the record says it does. */
static void collect_native(struct collection *collection, const struct function_cell *cell)
{
	uint64_t place = load(&cell->cell.key[FUNCTION_PLACE]);
	uint64_t module = load(&cell->cell.key[FUNCTION_MODULE]);
	uintptr_t base, address;
	struct image image;

	if (!module_list_base((uint32_t)module, &base) || !load(&cell->hits))
		return;
	if (PLACE_MODULE(place) != module && !module_base(PLACE_MODULE(place), &base))
		return;
	address = base + (uintptr_t)PLACE_OFFSET(place);
	if (!module_find_image(address, &image) || !image_holds(&image, address))
		return;
	collection_add(collection, cell->cell.key[FUNCTION_CHECK] == FUNCTION_BY_SITE ?
					   holder_of(address) :
					   address);
}

void functions_collect(struct collection *collection)
{
	size_t count;
	const struct idmap_entry *entries = idmap_entries(&count);

	for (size_t i = 0; i < count; i++)
		if (entries[i].tag == IDMAP_REGISTERED && load(&entries[i].value))
			collection_add(collection, entries[i].id);
	for (uint64_t unit = RECORD_FIRST_UNIT, end = load(&record.header->used); unit < end;) {
		const struct function_cell *cell = record_cell_at((uint32_t)unit, sizeof(*cell));
		uint32_t units = cell ? load(&cell->cell.units) : 0;

		if (!units)
			break;
		if (load(&cell->cell.kind) == CELL_FUNCTION && cell->cell.key[FUNCTION_MODULE])
			collect_native(collection, cell);
		unit += units;
	}
}

int hotorder_function_name(hotorder_id function, const char **symbol, const char **module)
{
	KEEP_ERRNO;
	int err = api_begin(HOTORDER_IN_CALLBACK);
	const struct registered *registered = err ? NULL : registered_find(function);
	const char *symbol_name, *module_name;
	struct symtab_function found;
	struct image image;
	uint32_t number = err || registered ? 0 : module_at(function, &image);
	const struct module_names *names = module_names_of(number);

	if (registered) {
		module_name = registered->module;
		symbol_name = registered->name;
	} else if (names && symtab_find(&image, number, function, false, &found)) {
		module_name = record_module_name(names->soname, names->path);
		symbol_name = found.name;
	} else {
		return err ? err : -ENOENT;
	}
	if (symbol)
		*symbol = symbol_name;
	if (module)
		*module = module_name;
	return 0;
}

static void add_counts(struct counts *counts, const struct function_cell *cell)
{
	uint64_t hits = cell ? TALLY_COUNT(load(&cell->hits)) : 0;

	if (!cell)
		return;
	counts->calls += edge_calls_of(cell);
	counts->hits = hits > counts->hits ? hits : counts->hits;
	counts->found = true;
}

/* Any module may have inlined it. If it calls an entry stub instead, it is known by that call. */
static void add_native_counts(struct counts *counts, hotorder_id function)
{
	struct cell_key key = { .kind = CELL_FUNCTION, .size = sizeof(struct function_cell) };
	struct image image;
	uint32_t number = module_at(function, &image), count = load(&record.run->module_count);

	if (!number)
		return;
	key.words[FUNCTION_PLACE] = PLACE(number, function - image.base);
	for (uint32_t module = 1; module <= count && module <= RECORD_MAX_MODULES; module++) {
		key.words[FUNCTION_MODULE] = module;
		add_counts(counts, registry_find(&key));
	}
	key.words[FUNCTION_MODULE] = number;
	key.words[FUNCTION_CHECK] = FUNCTION_BY_SITE;
	for (int offset = 0; !counts->found && offset <= MAX_STUB_OFFSET; offset++) {
		add_counts(counts, registry_find(&key));
		key.words[FUNCTION_PLACE]++;
	}
}

int hotorder_function_counts(hotorder_id function, uint64_t *calls, uint64_t *hits)
{
	KEEP_ERRNO;
	int err = api_begin(HOTORDER_IN_HOOK);
	const struct registered *registered = err ? NULL : registered_find(function);
	struct counts counts = { 0 };

	if (err)
		return err;
	if (registered)
		add_counts(&counts, registered->cell);
	else
		add_native_counts(&counts, function);
	if (calls)
		*calls = counts.calls;
	if (hits)
		*hits = counts.hits;
	return counts.found ? 0 : -ENOENT;
}
