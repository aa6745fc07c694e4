/* SPDX-License-Identifier: MIT */
/* The one implementation of enumerators: each kind only has to list its IDs. */
#pragma once

#include "hotorder.h"
#include "sys/base.h"

struct collection {
	hotorder_id *ids;
	size_t capacity, count; /* count goes on past capacity */
};

/* It may add an ID twice. */
typedef void collector(struct collection *collection);

static inline void collection_add(struct collection *collection, hotorder_id id)
{
	if (collection->count < collection->capacity)
		collection->ids[collection->count] = id;
	collection->count++;
}
