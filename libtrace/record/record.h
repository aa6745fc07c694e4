/* SPDX-License-Identifier: MIT */
/*
 * The run's raw record: its file, and the space in it.
 *
 * Any process of the run can write all of it, also one that has dropped its
 * privileges. So it holds no pointer, no text is read back from it, and a number
 * that is read from it is checked before it leads anywhere. Whatever it holds can
 * make the counts wrong, and nothing else.
 */
#pragma once

#include "record/area.h"

#define MAX_COUNTER_SETS 2048
#define INDEX_ROOTS 1024

/* What the processes of a run share, and the tool has no use for. */
struct run {
	struct cell cell;
	uint32_t backed; /* units that the disk has promised us */
	uint32_t headroom; /* units to keep backed ahead of need */
	uint32_t disk_full;
	uint32_t complained;
	uint32_t module_count;
	uint32_t edge_count;
	uint32_t counter_set_count;
	uint32_t roots[INDEX_ROOTS];
	shared64 counter_set_owners[MAX_COUNTER_SETS];
};

#define RECORD_FIRST_UNIT                                                                  \
	((uint32_t)(sizeof(struct record_header) + sizeof(struct run) + RECORD_UNIT - 1) / \
	 RECORD_UNIT)

struct record {
	struct record_header *header;
	struct run *run;
	uint64_t id;
	uint32_t capacity; /* in units */
	enum record_loss capacity_cause;
	struct area area;
};

extern struct record record HIDDEN;

/* Exact counts need the essential cells. The others buy speed, or detail for the layout. */
enum cell_need { CELL_ESSENTIAL, CELL_OPTIONAL };

/* The caller is inside own_stack_run(). A sandbox gets no more than `headroom` bytes. */
int record_create(size_t headroom);

/* Returns a zeroed cell of kind CELL_PRIVATE, or NULL. Lock-free and re-entrant. */
void *record_allocate(size_t size, enum cell_need need);
bool record_has_room(size_t essential_size);

/* Backs this much space ahead of need from now on, for processes that cannot ask for more. */
void record_keep_headroom(size_t size);

/* Why record_allocate() last refused an essential cell. */
enum record_loss record_shortage(void);
void record_lose(uint64_t calls, enum record_loss cause);

/* True once in a run, so that the run writes one line however much goes wrong. */
bool record_may_complain(void);

/* NULL if no cell of that size can start there. */
static inline void *record_cell_at(uint32_t unit, size_t size)
{
	return unit < RECORD_FIRST_UNIT ? NULL :
					  area_at(&record.area, (uint64_t)unit * RECORD_UNIT, size);
}

static inline uint32_t record_unit_of(const void *cell)
{
	return (uint32_t)(area_offset_of(&record.area, cell) / RECORD_UNIT);
}
