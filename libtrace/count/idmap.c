/* SPDX-License-Identifier: MIT */
#include "count/idmap.h"

#include <sys/mman.h>

#include "record-format.h"
#include "sys/process.h"

#define BUCKETS (1u << 16)
#define ENTRIES (1u << 20)

static struct idmap {
	struct idmap_entry *buckets[BUCKETS];
	struct idmap_entry entries[ENTRIES];
} * map;
static uint32_t used;

int idmap_prepare(void)
{
	struct idmap *new;

	if (load(&map))
		return 0;
	new = process_map(sizeof(*new));
	if (!new)
		return -ENOMEM;
	if (!compare_swap(&map, NULL, new) && !process_is_sandboxed())
		munmap(new, sizeof(*new));
	return 0;
}

static struct idmap_entry **bucket_of(uint32_t tag, uintptr_t id)
{
	return &map->buckets[record_mix(record_mix(tag, id), 0) % BUCKETS];
}

static struct idmap_entry *find_from(struct idmap_entry *entry, uint32_t tag, uintptr_t id)
{
	while (entry && (entry->id != id || entry->tag != tag))
		entry = entry->next;
	return entry;
}

struct idmap_entry *idmap_find(uint32_t tag, uintptr_t id)
{
	return load(&map) ? find_from(load(bucket_of(tag, id)), tag, id) : NULL;
}

struct idmap_entry *idmap_get(uint32_t tag, uintptr_t id)
{
	struct idmap_entry *new = idmap_find(tag, id), *known, **bucket;
	uint32_t index;

	if (new || !load(&map) || load(&used) >= ENTRIES ||
	    (index = fetch_add(&used, 1)) >= ENTRIES)
		return new;
	new = &map->entries[index];
	new->id = id;
	new->tag = tag;
	bucket = bucket_of(tag, id);
	do {
		new->next = load(bucket);
		known = find_from(new->next, tag, id);
	} while (!known && !compare_swap(bucket, new->next, new));
	return known ? known : new;
}

struct idmap_entry *idmap_entries(size_t *count)
{
	*count = load(&used) < ENTRIES ? load(&used) : ENTRIES;
	return load(&map) ? map->entries : NULL;
}

void idmap_forget(uintptr_t start, uintptr_t end)
{
	size_t count;
	struct idmap_entry *entries = idmap_entries(&count);

	for (size_t i = 0; i < count; i++) {
		if (entries[i].tag == IDMAP_REGISTERED || entries[i].id < start ||
		    entries[i].id >= end)
			continue;
		store(&entries[i].state, 0);
		store(&entries[i].value, NULL);
	}
}
