/* SPDX-License-Identifier: MIT */
#include "count/registered.h"

#include <string.h>

#include "count/idmap.h"
#include "record/registry.h"
#include "sys/arena.h"

#define UNKNOWN "unknown"

static struct function_cell *cell_named(const char *module, const char *name)
{
	size_t module_size = strlen(module) + 1, name_size = strlen(name) + 1;
	uint64_t hash = record_hash(0, module, module_size);
	struct cell_key key = { CELL_FUNCTION,
				sizeof(struct function_cell),
				{ [FUNCTION_PLACE] = record_hash(hash, name, name_size),
				  [FUNCTION_CHECK] = record_hash(~hash, name, name_size) } };
	struct function_cell *cell = registry_find(&key);

	if (cell)
		return cell;
	cell = record_allocate(sizeof(*cell) + module_size + name_size, CELL_ESSENTIAL);
	if (!cell)
		return NULL;
	memcpy(cell->names, module, module_size);
	memcpy(cell->names + module_size, name, name_size);
	return registry_add(&key, &cell->cell);
}

static const struct registered *describe(struct function_cell *cell, const char *module,
					 const char *name)
{
	size_t module_size = strlen(module) + 1, name_size = strlen(name) + 1;
	struct registered *new = arena_allocate(sizeof(*new) + module_size + name_size);

	if (!new)
		return NULL;
	new->cell = cell;
	memcpy(new->module, module, module_size);
	new->name = memcpy(new->module + module_size, name, name_size);
	return new;
}

int registered_add(uintptr_t id, const char *module, const char *name)
{
	struct function_cell *cell = cell_named(module, name);
	struct idmap_entry *entry =
		cell && !idmap_prepare() ? idmap_get(IDMAP_REGISTERED, id) : NULL;
	const struct registered *old = entry ? load(&entry->value) : NULL, *new;

	if (old && old->cell == cell)
		return REGISTERED_AGAIN;
	new = entry ? describe(cell, module, name) : NULL;
	if (!new)
		return -ENOSPC;
	return exchange(&entry->value, (void *)new) ? REGISTERED_RENAMED : REGISTERED_NEW;
}

const struct registered *registered_find(uintptr_t id)
{
	struct idmap_entry *entry = idmap_find(IDMAP_REGISTERED, id);

	return entry ? load(&entry->value) : NULL;
}

struct function_cell *registered_find_or_unknown(uintptr_t id, bool *known)
{
	const struct registered *function = registered_find(id);

	*known = function;
	return function ? function->cell : cell_named(UNKNOWN, UNKNOWN);
}
