/* SPDX-License-Identifier: MIT */
/* Pausing, and marks. */
#include <string.h>

#include "api/context.h"
#include "count/gate.h"
#include "record/registry.h"

int hotorder_pause(void)
{
	KEEP_ERRNO;
	int err = api_begin(HOTORDER_IN_HOOK);

	if (!err)
		gate_close(GATE_PAUSED);
	return err;
}

int hotorder_resume(void)
{
	KEEP_ERRNO;
	int err = api_begin(HOTORDER_IN_HOOK);

	if (!err)
		gate_open(GATE_PAUSED);
	return err;
}

static struct mark_cell *mark_named(const char *name, size_t length)
{
	struct cell_key key = { CELL_MARK,
				sizeof(struct mark_cell),
				{ record_hash(0, name, length), record_hash(1, name, length) } };
	struct mark_cell *mark = registry_find(&key);

	if (mark)
		return mark;
	mark = record_allocate(sizeof(*mark), CELL_OPTIONAL);
	if (!mark)
		return NULL;
	memcpy(mark->name, name, length);
	mark->edges_before = load(&record.run->edge_count);
	mark->interval = clock_read_interval().number;
	return registry_add(&key, &mark->cell);
}

int hotorder_mark(const char *name)
{
	KEEP_ERRNO;
	int err = name && *name ? api_begin(HOTORDER_IN_HOOK) : -EINVAL;
	struct mark_cell *mark;

	if (err)
		return err;
	if (strlen(name) >= sizeof(mark->name))
		return -ENAMETOOLONG;
	mark = mark_named(name, strlen(name));
	if (!mark)
		return -ENOSPC;
	fetch_add(&mark->times, 1);
	return 0;
}
