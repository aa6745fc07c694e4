/* SPDX-License-Identifier: MIT */
/* Hands out the record's space, and accounts for the calls that found none. */
#include "record/record.h"
#include "record/run-file.h"
#include "sys/message.h"
#include "sys/process.h"
#include "sys/settings.h"

#define MIN_BACKING_STEP ((16u << 10) / RECORD_UNIT)
#define MAX_BACKING_STEP ((256u << 10) / RECORD_UNIT)

static uint32_t capacity(void)
{
	return load(&record.run->capacity);
}

static uint32_t least(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

/* In steps, so that what the disk did give still serves small cells after a large one has failed.
 */
static void back_up_to(uint32_t wanted)
{
	struct run *run = record.run;
	uint32_t backed;

	while ((backed = load(&run->backed)) < least(wanted, capacity()) &&
	       !load(&run->disk_full) && !process_is_sandboxed()) {
		uint32_t end =
			least(backed + least(MIN_BACKING_STEP + backed / 8, MAX_BACKING_STEP),
			      capacity());

		if (end > backed &&
		    run_file_back(record_cell_at(backed), (size_t)(end - backed) * RECORD_UNIT))
			compare_swap(&run->backed, backed, end);
		else if (end <= capacity()) /* or else the mapping has just shrunk */
			store(&run->disk_full, true);
	}
}

static bool has_room(uint32_t end, enum cell_need need)
{
	uint32_t headroom = load(&record.run->headroom);

	if (end > (need == CELL_OPTIONAL ? capacity() / 2 : capacity()))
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
	uint32_t units = (uint32_t)((size + RECORD_UNIT - 1) / RECORD_UNIT);

	for (;;) {
		uint32_t used = load(&record.header->used);
		struct cell *cell = record_cell_at(used);
		bool claimed;

		if (!has_room(used + units, need))
			return NULL;
		claimed = compare_swap(&cell->units, 0, units);
		compare_swap(&record.header->used, used, used + load(&cell->units));
		if (claimed)
			return cell;
	}
}

void record_keep_headroom(size_t size)
{
	uint32_t units = size / RECORD_UNIT < capacity() / 4 ? (uint32_t)(size / RECORD_UNIT) :
							       capacity() / 4;

	if (units > load(&record.run->headroom))
		store(&record.run->headroom, units);
	back_up_to(load(&record.header->used) + units);
}

enum record_loss record_shortage(void)
{
	if (load(&record.run->disk_full))
		return LOSS_DISK_FULL;
	if (process_is_sandboxed() && load(&record.run->backed) < capacity())
		return LOSS_SANDBOX;
	return load(&record.run->capacity_cause);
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
