/* SPDX-License-Identifier: MIT */
#include "count/uncounted.h"

#include <string.h>

#include "count/run.h"
#include "record/registry.h"
#include "sys/arena.h"
#include "sys/image-path.h"

#define MAX_SUSPECTS 16 /* the loader has no more namespaces */

static struct uncounted_cell *suspects[MAX_SUSPECTS];

/* image is NULL if there is only a name. */
static struct uncounted_cell *cell_for(const char *name, const struct image *image,
				       enum uncounted_cause cause)
{
	struct cell_key key = { CELL_UNCOUNTED,
				sizeof(struct uncounted_cell),
				{ record_hash(0, name, strlen(name)), cause } };
	struct uncounted_cell *cell = registry_find(&key);
	char *path;

	if (cell)
		return cell;
	cell = record_allocate(sizeof(*cell), CELL_ESSENTIAL);
	if (!cell)
		return NULL;
	cell->cause = cause;
	path = image ? arena_allocate(sizeof(cell->path)) :
		       NULL; /* text in the record is not ours */
	if (path)
		image_find_path(image, path, sizeof(cell->path));
	name = path ? path : name;
	memcpy(cell->path, name, strnlen(name, sizeof(cell->path) - 1));
	return registry_add(&key, &cell->cell);
}

void uncounted_note(const struct image *image, enum uncounted_cause cause)
{
	if (run_start())
		cell_for(image->name, image, cause);
}

void uncounted_suspect(const char *name)
{
	struct uncounted_cell *cell =
		run_is_recording() ? cell_for(name, NULL, UNCOUNTED_PERHAPS) : NULL;

	for (size_t i = 0; cell && i < MAX_SUSPECTS; i++)
		if (compare_swap(&suspects[i], NULL, cell))
			return;
}

void uncounted_withdraw_suspicions(void)
{
	for (size_t i = 0; i < MAX_SUSPECTS; i++) {
		struct uncounted_cell *cell = exchange(&suspects[i], NULL);

		if (cell)
			store(&cell->withdrawn, true);
	}
}
