/* SPDX-License-Identifier: MIT */
/* The run's raw record: its file, and the space in it. */
#pragma once

#include "record-format.h"
#include "sys/base.h"

#define MAX_TABLES 8
#define MAX_COUNTER_SETS 2048

/* What the processes of a run share, and the tool has no use for. */
struct run {
	struct cell cell;
	uint32_t capacity; /* in units; it only shrinks */
	uint32_t capacity_cause;
	uint32_t backed; /* units that the disk has promised us */
	uint32_t headroom; /* units to keep backed ahead of need */
	uint32_t disk_full;
	uint32_t complained;
	uint32_t module_count;
	uint32_t edge_count;
	uint32_t registered;
	uint32_t table_count;
	uint32_t table_growing;
	uint32_t counter_set_count;
	struct cds_lfht *tables[MAX_TABLES];
	shared64 counter_set_owners[MAX_COUNTER_SETS];
};

struct record {
	struct record_header *header;
	struct run *run;
	size_t mapped_bytes;
};

extern struct record record HIDDEN;

/* Exact counts need the essential cells. The others buy speed, or detail for the layout. */
enum cell_need { CELL_ESSENTIAL, CELL_OPTIONAL };

/* The caller of these two is inside own_stack_run(). */
int record_create(int (*prepare)(void));
void record_fit_address_space(void);

/* Returns a zeroed cell of kind CELL_PRIVATE, or NULL. Lock-free and re-entrant. */
void *record_allocate(size_t size, enum cell_need need);

/* Backs this much space ahead of need from now on, for processes that cannot ask for more. */
void record_keep_headroom(size_t size);

/* Why record_allocate() last refused an essential cell. */
enum record_loss record_shortage(void);
void record_lose(uint64_t calls, enum record_loss cause);

/* True once in a run, so that the run writes one line however much goes wrong. */
bool record_may_complain(void);

static inline void *record_cell_at(uint32_t unit)
{
	return (char *)record.header + (size_t)unit * RECORD_UNIT;
}

static inline uint32_t record_unit_of(const void *cell)
{
	return (uint32_t)(((const char *)cell - (const char *)record.header) / RECORD_UNIT);
}
