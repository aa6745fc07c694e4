/* SPDX-License-Identifier: MIT */
#include "sys/arena.h"

#include "sys/process.h"

#define BLOCK_BYTES (60 << 10)

struct block {
	size_t size, used;
	char bytes[];
};

static struct block *current;

/* What is left of the block before was never touched, so it costs no memory. */
static bool add_block(size_t size)
{
	struct block *block = process_map(sizeof(*block) + size);

	if (!block)
		return false;
	block->size = size;
	store(&current, block);
	return true;
}

void *arena_allocate(size_t size)
{
	size = (size + sizeof(size_t) - 1) & -sizeof(size_t);
	for (;;) {
		struct block *block = load(&current);
		size_t used = block ? load(&block->used) : 0;

		if (!block || size > block->size - used) {
			if (!add_block(size > BLOCK_BYTES ? size : BLOCK_BYTES))
				return NULL;
		} else if (compare_swap(&block->used, used, used + size)) {
			return block->bytes + used;
		}
	}
}

void arena_reserve(size_t size)
{
	const struct block *block = load(&current);

	if (!block || size > block->size - load(&block->used))
		add_block(size);
}
