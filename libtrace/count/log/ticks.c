/* SPDX-License-Identifier: MIT */
#include "count/log/ticks.h"

#include <unistd.h>

#include "count/clock.h"
#include "count/log/pool.h"
#include "sys/process.h"

#define CLOCK_SOURCES "/sys/devices/system/clocksource/clocksource0/available_clocksource"
#define FIRST_MEASURE_NS 20000
#define READINGS 3

struct moment {
	uint64_t ticks, ns;
};

static enum { SOURCE_KERNEL, SOURCE_COUNTER, SOURCE_STOPPED } source;
static uint64_t stopped_at;
static shared64 calibration_due;

bool ticks_use_counter(void)
{
	return load(&source) == SOURCE_COUNTER;
}

uint64_t ticks_read(void)
{
	if (load(&source) == SOURCE_STOPPED)
		return stopped_at;
	return ticks_use_counter() ? ticks_from_counter() : clock_read_precise_ns();
}

/* The reading that was least disturbed. */
static struct moment read_moment(void)
{
	struct moment best = { 0 };
	uint64_t shortest = UINT64_MAX;

	for (int i = 0; i < READINGS; i++) {
		uint64_t before = ticks_read(), ns = clock_read_precise_ns(),
			 taken = ticks_read() - before;

		if (taken < shortest) {
			shortest = taken;
			best = (struct moment){ before + taken / 2, ns };
		}
	}
	return best;
}

void ticks_calibrate(uint64_t latest)
{
	struct moment now;
	uint64_t ticks, ns;

	if (!ticks_use_counter() || latest < load(&calibration_due))
		return;
	now = read_moment();
	ticks = now.ticks - pool.header->origin_ticks;
	for (ns = now.ns - pool.header->origin_ns; ns >> 32; ns /= 2)
		ticks /= 2;
	if (ticks)
		store(&pool.header->tick_length, (ns << 32) / ticks);
	store(&calibration_due, now.ticks + (now.ticks - pool.header->origin_ticks));
}

/* The kernel takes a counter that is not in step on all processors off its list. */
static bool counter_is_steady(void)
{
#if defined(__x86_64__) || defined(__i386__)
	char line[256];

	return access(CLOCK_SOURCES, R_OK) ||
	       process_find_line(CLOCK_SOURCES, "tsc ", line, sizeof(line));
#else
	return false;
#endif
}

void ticks_start(void)
{
	struct moment origin;

	source = counter_is_steady() ? SOURCE_COUNTER : SOURCE_KERNEL;
	origin = read_moment();
	pool.header->origin_ticks = origin.ticks;
	pool.header->origin_ns = origin.ns;
	pool.header->tick_length = UINT64_C(1) << 32;
	while (clock_read_precise_ns() < origin.ns + FIRST_MEASURE_NS)
		;
	ticks_calibrate(origin.ticks);
}

void ticks_stop(void)
{
	stopped_at = ticks_read();
	store(&source, SOURCE_STOPPED);
}
