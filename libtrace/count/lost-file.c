/* SPDX-License-Identifier: MIT */
#include "count/lost-file.h"

#include <sys/mman.h>
#include <unistd.h>

#include "count/log/pool.h"
#include "record/record.h"
#include "record/run-file.h"
#include "sys/bus-error.h"
#include "sys/message.h"
#include "sys/process.h"
#include "sys/settings.h"

static bool holds(const struct area *area, uintptr_t address)
{
	return area_offset_of(area, (const void *)address) != SIZE_MAX;
}

/* With no room or right to make a file, giving up the header is the one way left to say so. */
static void mark_record_lost(void)
{
	if (!run_file_mark_lost(record.id) && !process_is_sandboxed())
		madvise(record.header, (size_t)getpagesize(), MADV_REMOVE);
}

/* Whatever was interrupted goes on in zeros, which it takes as it would any other damage. */
static bool cure(uintptr_t address)
{
	static bool has_told[2];
	bool is_record = holds(&record.area, address);

	if (!is_record && !holds(&pool.heads, address) && !holds(&pool.slots, address))
		return false;
	if (is_record && !load(&record.area.is_abandoned))
		mark_record_lost();
	/* A log is of no use without the record, which names its calls. */
	if ((is_record && !area_abandon(&record.area)) || !area_abandon(&pool.heads) ||
	    !area_abandon(&pool.slots))
		return false;
	if (exchange(&has_told[is_record], true))
		return true;
	if (is_record)
		record_may_complain();
	message(is_record ? "the recording" : "the call log", " in ", settings.directory,
		" is lost from here on: the disk is full, or its file was cut short");
	return true;
}

void lost_file_watch(void)
{
	bus_error_watch(cure);
}
