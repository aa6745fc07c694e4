/* SPDX-License-Identifier: MIT */
#include "api/enumerator.h"

#include <string.h>
#include <sys/mman.h>

#include "api/context.h"
#include "api/functions.h"
#include "api/modules.h"
#include "api/sort.h"
#include "api/threads.h"
#include "sys/process.h"

#define FIRST_CAPACITY 256

struct hotorder_enumerator {
	size_t bytes, count, position;
	int references;
	hotorder_id ids[];
};

static struct hotorder_enumerator *allocate(size_t capacity)
{
	size_t bytes = sizeof(struct hotorder_enumerator) + capacity * sizeof(hotorder_id);
	struct hotorder_enumerator *enumerator = process_map(bytes);

	if (enumerator)
		*enumerator = (struct hotorder_enumerator){ .bytes = bytes, .references = 1 };
	return enumerator;
}

static void keep_distinct(struct hotorder_enumerator *enumerator, size_t count)
{
	hotorder_id *ids = enumerator->ids;

	sort_words(ids, count, NULL);
	for (size_t i = 0; i < count; i++)
		if (!enumerator->count || ids[i] != ids[enumerator->count - 1])
			ids[enumerator->count++] = ids[i];
}

int hotorder_enumerate(enum hotorder_kind kind, struct hotorder_enumerator **enumerator)
{
	static collector *const collectors[] = { [HOTORDER_FUNCTIONS] = functions_collect,
						 [HOTORDER_MODULES] = modules_collect,
						 [HOTORDER_THREADS] = threads_collect };
	KEEP_ERRNO;
	int err = api_begin(HOTORDER_IN_CALLBACK);

	if (!enumerator || (size_t)kind >= ARRAY_SIZE(collectors))
		return -EINVAL;
	*enumerator = NULL;
	for (size_t capacity = FIRST_CAPACITY; !err;) {
		struct hotorder_enumerator *new = allocate(capacity);
		struct collection collection = { new ? new->ids : NULL, capacity, 0 };

		if (!new)
			return -ENOMEM;
		collectors[kind](&collection);
		if (collection.count <= capacity) {
			keep_distinct(new, collection.count);
			*enumerator = new;
			return 0;
		}
		capacity = 2 * collection.count;
		hotorder_enumerator_unref(new);
	}
	return err;
}

int hotorder_enumerator_clone(const struct hotorder_enumerator *enumerator,
			      struct hotorder_enumerator **clone)
{
	KEEP_ERRNO;
	int err = enumerator && clone ? api_begin(HOTORDER_IN_CALLBACK) : -EINVAL;

	if (err)
		return err;
	*clone = allocate(enumerator->count);
	if (!*clone)
		return -ENOMEM;
	(*clone)->count = enumerator->count;
	memcpy((*clone)->ids, enumerator->ids, enumerator->count * sizeof(hotorder_id));
	return 0;
}

/* Returns how many it passed. */
static size_t advance(struct hotorder_enumerator *enumerator, size_t count)
{
	size_t remaining = enumerator->count - enumerator->position;

	count = count < remaining ? count : remaining;
	enumerator->position += count;
	return count;
}

int hotorder_enumerator_next(struct hotorder_enumerator *enumerator, size_t count, hotorder_id *ids,
			     size_t *fetched)
{
	size_t taken;

	if (!enumerator || (count && !ids) || (count > 1 && !fetched))
		return -EINVAL;
	taken = advance(enumerator, count);
	for (size_t i = 0; i < taken; i++)
		ids[i] = enumerator->ids[enumerator->position - taken + i];
	if (fetched)
		*fetched = taken;
	return taken < count ? HOTORDER_SHORT : 0;
}

int hotorder_enumerator_skip(struct hotorder_enumerator *enumerator, size_t count)
{
	if (!enumerator)
		return -EINVAL;
	return advance(enumerator, count) < count ? HOTORDER_SHORT : 0;
}

int hotorder_enumerator_reset(struct hotorder_enumerator *enumerator)
{
	if (!enumerator)
		return -EINVAL;
	enumerator->position = 0;
	return 0;
}

int hotorder_enumerator_count(const struct hotorder_enumerator *enumerator, size_t *remaining)
{
	if (!enumerator || !remaining)
		return -EINVAL;
	*remaining = enumerator->count - enumerator->position;
	return 0;
}

int hotorder_enumerator_ref(struct hotorder_enumerator *enumerator)
{
	return enumerator ? fetch_add(&enumerator->references, 1) + 1 : -EINVAL;
}

int hotorder_enumerator_unref(struct hotorder_enumerator *enumerator)
{
	KEEP_ERRNO;
	int references = enumerator ? fetch_add(&enumerator->references, -1) - 1 : -EINVAL;

	if (!references && !process_is_sandboxed())
		munmap(enumerator, enumerator->bytes);
	return references;
}
