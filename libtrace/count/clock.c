/* SPDX-License-Identifier: MIT */
#include "count/clock.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <time.h>

#include "count/gate.h"
#include "sys/process.h"

#define NS_PER_SECOND UINT64_C(1000000000)
#define NS_PER_MS UINT64_C(1000000)
#define MIN_TICKS_PER_INTERVAL 2
#define SEARCH_WORDS (4096 / sizeof(uint64_t))
#define ATTEMPTS 3 /* a tick can fall between two readings */

static const struct kernel_time never = { .seconds = UINT32_MAX };

const volatile struct kernel_time *clock_words = &never;

static clockid_t clock_id;
static uint64_t origin_ns, interval_ns;

static struct timespec read_time(void)
{
	struct timespec now = { 0 };

	clock_gettime(clock_id, &now);
	return now;
}

static uint64_t to_ns(struct timespec time)
{
	return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t clock_read_stamp(void)
{
	struct timespec now = read_time();

	return clock_stamp((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec);
}

struct interval clock_read_interval(void)
{
	uint64_t now = to_ns(read_time());
	uint64_t number = now > origin_ns ? (now - origin_ns) / interval_ns : 0;
	uint64_t end = origin_ns + (number + 1) * interval_ns;

	return (struct interval){ (uint32_t)number,
				  clock_stamp(end / NS_PER_SECOND, end % NS_PER_SECOND) };
}

/* The page's layout is no ABI, so trust only words that are seen to hold the time. */
static const volatile struct kernel_time *find_time(const volatile void *start, size_t candidates)
{
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		struct timespec now = read_time();

		for (size_t i = 0; i < candidates; i++) {
			const volatile struct kernel_time *words =
				(const volatile void *)((const volatile uint64_t *)start + i);

			if (words->seconds == (uint64_t)now.tv_sec &&
			    words->nanoseconds == (uint64_t)now.tv_nsec)
				return words;
		}
	}
	return &never;
}

static const void *kernel_data_page(void)
{
	const void *page;
	char line[128];

	/* An emulator that hides the vDSO may not follow us into the page either. */
	if (!getauxval(AT_SYSINFO_EHDR) ||
	    !process_find_line("/proc/self/maps", "  [vvar]", line, sizeof(line)))
		return NULL;
	page = (const void *)strtoul(line, NULL, 16);
	return process_can_read(page) ? page : NULL;
}

void clock_start(uint32_t interval_ms)
{
	const void *page = NULL;
	struct timespec tick;

	interval_ns = interval_ms * NS_PER_MS;
	clock_id = CLOCK_MONOTONIC;
	if (!clock_getres(CLOCK_MONOTONIC_COARSE, &tick) &&
	    interval_ns >= MIN_TICKS_PER_INTERVAL * to_ns(tick)) {
		clock_id = CLOCK_MONOTONIC_COARSE;
		page = kernel_data_page();
	}
	if (page)
		clock_words = find_time(page, SEARCH_WORDS - 1);
	origin_ns = to_ns(read_time());
}

/* In a new time namespace, the same address holds an offset that never moves. */
void clock_check_words(void)
{
	if (clock_words != &never && find_time(clock_words, 1) == &never) {
		store(&clock_words, &never);
		gate_update();
	}
}
