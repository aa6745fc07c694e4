/* SPDX-License-Identifier: MIT */
/* Hands out the record's space, and accounts for the calls that found none. */
#include "record/record.h"
#include "record/run-file.h"
#include "sys/message.h"
#include "sys/process.h"
#include "sys/settings.h"

#define MIN_BACKING_STEP ((16u << 10) / RECORD_UNIT)
#define MAX_BACKING_STEP ((256u << 10) / RECORD_UNIT)
/* A sandbox maps this many times its headroom, since other processes of the run use it up too. */
#define MAPPED_HEADROOMS 3

static uint32_t least(uint64_t a, uint32_t b)
{
	return a < b ? (uint32_t)a : b;
}

static uint32_t units_of(size_t size)
{
	return (uint32_t)((size + RECORD_UNIT - 1) / RECORD_UNIT);
}

/* An abandoned record starts anew, so that calls stay as cheap as they were. */
static uint32_t first_free(uint32_t used)
{
	return used < RECORD_FIRST_UNIT ? RECORD_FIRST_UNIT : used;
}

static void *units_at(uint32_t unit, uint32_t count)
{
	return area_at(&record.area, (uint64_t)unit * RECORD_UNIT, (uint64_t)count * RECORD_UNIT);
}

/* In steps, so that what the disk did give serves small cells after a large one has failed. */
static void back_up_to(uint64_t wanted)
{
	struct run *run = record.run;
	uint32_t backed;

	while ((backed = load(&run->backed)) < least(wanted, record.capacity) &&
	       !load(&run->disk_full) && !process_is_sandboxed()) {
		uint32_t step = least(least(MIN_BACKING_STEP + backed / 8, MAX_BACKING_STEP),
				      record.capacity - backed);
		const void *start = units_at(backed, step);

		if (!start)
			return;
		if (run_file_back(start, (size_t)step * RECORD_UNIT))
			compare_swap(&run->backed, backed, backed + step);
		else
			store(&run->disk_full, true);
	}
}

static bool has_room(uint64_t end, enum cell_need need)
{
	uint32_t headroom = load(&record.run->headroom);

	if (end > (need == CELL_OPTIONAL ? record.capacity / 2 : record.capacity))
		return false;
	back_up_to(end + headroom);
	return end + (need == CELL_OPTIONAL ? headroom / 2 : 0) <= load(&record.run->backed);
}

/*
 * Writing the length is what claims a cell, and anyone may then move `used`
 * past it. So a process that dies here leaves no gap that a reader cannot skip.
 */
void *record_allocate(size_t size, enum cell_need need)
{
	uint32_t units = units_of(size);

	for (;;) {
		uint32_t used = load(&record.header->used), taken;
		uint32_t start = first_free(used);
		struct cell *cell =
			has_room((uint64_t)start + units, need) ? units_at(start, units) : NULL;
		bool claimed;

		if (!cell)
			return NULL;
		claimed = compare_swap(&cell->units, 0, units);
		taken = load(&cell->units);
		if (!taken || taken > record.capacity - start)
			return NULL;
		compare_swap(&record.header->used, used, start + taken);
		if (claimed)
			return cell;
	}
}

bool record_has_room(size_t essential_size)
{
	uint64_t end = (uint64_t)first_free(load(&record.header->used)) + units_of(essential_size);

	return has_room(end, CELL_ESSENTIAL) && units_at(0, (uint32_t)end);
}

void record_keep_headroom(size_t size)
{
	uint32_t units = least(size / RECORD_UNIT, record.capacity / 4);
	uint64_t used = load(&record.header->used);

	if (units > load(&record.run->headroom))
		store(&record.run->headroom, units);
	back_up_to(used + units);
	units_at(0, least(used + (uint64_t)MAPPED_HEADROOMS * units, record.capacity));
}

enum record_loss record_shortage(void)
{
	if (load(&record.run->disk_full))
		return LOSS_DISK_FULL;
	if (load(&record.area.shortage))
		return record.area.shortage;
	return process_may_use_files() ? record.capacity_cause : LOSS_SANDBOX;
}

bool record_may_complain(void)
{
	return !load(&record.run->complained) && !exchange(&record.run->complained, true);
}

void record_lose(uint64_t calls, enum record_loss cause)
{
	if (!load(&record.header->loss))
		compare_swap(&record.header->loss, LOSS_NONE, cause);
	fetch_add(&record.header->lost_calls, calls);
	if (record_may_complain())
		message("some calls are not counted in ", settings.directory, ": ",
			record_loss_text(cause));
}
