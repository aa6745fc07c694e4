/* SPDX-License-Identifier: MIT */
/* Where a process's memory is, as a table or as JSON. */
#pragma once

#include "output/json-value.h"
#include "profile/profile.h"

enum memory_part { PART_CODE, PART_READ_ONLY, PART_RELOCATIONS, PART_WRITTEN, MEMORY_PARTS };

struct memory_share {
	uint64_t rss_kib, pss_kib;
};

struct module_memory {
	const char *path;
	uint64_t parts_kib[MEMORY_PARTS];
	uint64_t code_pss_kib, data_pss_kib;
	uint64_t cold_kib; /* what a cold run reads of its file, or ABSENT */
};

struct memory {
	GArray *modules; /* the executable, then the largest first; NULL if no process was seen */
	struct memory_share heap, stack, other_files;
};

void output_memory_table(GString *out, const struct memory *memory);
json_object *memory_json(const struct memory *memory);

static inline struct module_memory *memory_module(const struct memory *memory, guint index)
{
	return &g_array_index(memory->modules, struct module_memory, index);
}

static inline uint64_t module_memory_rss(const struct module_memory *module)
{
	uint64_t kib = 0;

	for (size_t part = 0; part < MEMORY_PARTS; part++)
		kib += module->parts_kib[part];
	return kib;
}

struct memory_share memory_total(const struct memory *memory);

/* NULL if it has no such module. */
struct module_memory *memory_find(const struct memory *memory, const char *path);
