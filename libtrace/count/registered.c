/* SPDX-License-Identifier: MIT */
#include "count/registered.h"

#include <string.h>

#include "count/idmap.h"
#include "record/registry.h"

#define UNKNOWN "unknown"

struct function_cell *registered_cell_named(const char *module, const char *name)
{
	size_t module_size = strlen(module) + 1, name_size = strlen(name) + 1;
	uint64_t hash = record_hash(0, module, module_size);
	struct cell_key key = { CELL_FUNCTION,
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

struct function_cell *registered_find(uintptr_t id)
{
	struct idmap_entry *entry = idmap_find(IDMAP_REGISTERED, id);

	return entry ? load(&entry->value) : NULL;
}

struct function_cell *registered_find_or_unknown(uintptr_t id, bool *known)
{
	struct function_cell *cell = registered_find(id);

	*known = cell;
	return cell ? cell : registered_cell_named(UNKNOWN, UNKNOWN);
}
