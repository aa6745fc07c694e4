/* SPDX-License-Identifier: MIT */
/*
 * A time namespace adds an offset to the clock. In one, the kernel's first page holds that
 * offset where the time was, and the time is on a later page, which cannot be read outside.
 * We take the offset off again, so that all processes of a run keep one time.
 */
#include "count/clock.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <time.h>

#include "count/gate.h"
#include "sys/process.h"

#define NS_PER_MS UINT64_C(1000000)
#define MIN_TICKS_PER_INTERVAL 2
#define SEARCH_WORDS (4096 / sizeof(uint64_t))
#define ATTEMPTS 3 /* a tick can fall between two readings */

static const struct kernel_time never = { .seconds = UINT32_MAX };

const volatile struct kernel_time *clock_words = &never;

static clockid_t clock_id;
static uint64_t origin_ns, interval_ns;

static uintptr_t pages_start, pages_end;
static const volatile struct kernel_time *first_words; /* NULL if they were not found */
static const volatile struct kernel_time *moved_words; /* NULL until they have been looked for */
static THREAD_LOCAL bool is_changing_namespace;

struct reading {
	uint64_t ns;
	bool is_in_namespace;
};

static uint64_t to_ns(struct timespec time)
{
	return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t ask_libc(clockid_t id)
{
	struct timespec now = { 0 };

	clock_gettime(id, &now);
	return to_ns(now);
}

/* Between two ticks, the first words are either the time or else an offset. */
static struct reading read_clock(clockid_t id)
{
	uint64_t first, coarse, now;

	if (!first_words)
		return (struct reading){ ask_libc(id), false };
	do {
		first = clock_words_ns(first_words);
		coarse = ask_libc(CLOCK_MONOTONIC_COARSE);
		now = id == CLOCK_MONOTONIC_COARSE ? coarse : ask_libc(id);
	} while (first != clock_words_ns(first_words));
	return (struct reading){ first == coarse ? now : now - first, first != coarse };
}

/* Some pages raise SIGBUS. This probe, unlike process_can_read(), works under a doubted filter. */
static bool is_readable(uintptr_t page)
{
	struct stat status;

	return checked(stat((const char *)page + getauxval(AT_PAGESZ) - 1, &status)) != -EFAULT;
}

static const volatile struct kernel_time *words_at(uintptr_t page, size_t index)
{
	return (const volatile void *)(page + index * sizeof(uint64_t));
}

/* The layout is no ABI, so trust only words that are seen to hold the time. */
static const volatile struct kernel_time *find_on_page(uintptr_t page, size_t from, size_t to)
{
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		uint64_t now = ask_libc(CLOCK_MONOTONIC_COARSE);

		for (size_t i = from; i < to; i++) {
			const volatile struct kernel_time *words = words_at(page, i);
			uint64_t offset =
				page == pages_start ? 0 : clock_words_ns(words_at(pages_start, i));

			if (words->nanoseconds < NS_PER_SECOND && clock_words_ns(words) &&
			    clock_words_ns(words) + offset == now)
				return words;
		}
	}
	return NULL;
}

static NOINLINE const volatile struct kernel_time *find_moved(size_t from, size_t to)
{
	const volatile struct kernel_time *words = NULL;
	size_t page_size = getauxval(AT_PAGESZ);

	for (uintptr_t page = pages_start + page_size; !words && page < pages_end;
	     page += page_size)
		words = is_readable(page) ? find_on_page(page, from, to) : NULL;
	return words ? words : &never;
}

static const volatile struct kernel_time *words_in_namespace(void)
{
	size_t index = ((uintptr_t)first_words - pages_start) / sizeof(uint64_t);

	if (!load(&moved_words) && process_may_use_files())
		store(&moved_words, find_moved(index, index + 1));
	return load(&moved_words) ? moved_words : &never;
}

static void use_words(const volatile struct kernel_time *words)
{
	if (load(&clock_words) == words)
		return;
	store(&clock_words, words);
	gate_update();
}

/* A fork may be in another namespace. Its call cache is empty, so its first hook comes here. */
static uint64_t read_and_follow(void)
{
	struct reading now = read_clock(clock_id);

	if (first_words && clock_id == CLOCK_MONOTONIC_COARSE && !load(&is_changing_namespace))
		use_words(now.is_in_namespace ? words_in_namespace() : first_words);
	return now.ns;
}

uint64_t clock_read_precise_ns(void)
{
	return read_clock(CLOCK_MONOTONIC).ns;
}

uint64_t clock_read_ns(void)
{
	return read_and_follow();
}

struct interval clock_read_interval(void)
{
	uint64_t now = read_and_follow();
	uint64_t number = now > origin_ns ? (now - origin_ns) / interval_ns : 0;

	return (struct interval){ (uint32_t)number, origin_ns + (number + 1) * interval_ns };
}

static void find_words(void)
{
	char line[128], *end;

	/* An emulator that hides the vDSO may not follow us into the page either. */
	if (!getauxval(AT_SYSINFO_EHDR) ||
	    !process_find_line("/proc/self/maps", "  [vvar]", line, sizeof(line)))
		return;
	pages_start = strtoul(line, &end, 16);
	pages_end = strtoul(end + 1, NULL, 16);
	if (!is_readable(pages_start))
		return;
	first_words = find_on_page(pages_start, 0, SEARCH_WORDS - 1);
	if (first_words)
		return;
	moved_words = find_moved(0, SEARCH_WORDS - 1);
	if (moved_words != &never)
		first_words = (const volatile void *)(pages_start + (uintptr_t)moved_words %
									    getauxval(AT_PAGESZ));
}

void clock_start(uint32_t interval_ms)
{
	struct timespec tick;

	interval_ns = interval_ms * NS_PER_MS;
	clock_id = CLOCK_MONOTONIC;
	if (!clock_getres(CLOCK_MONOTONIC_COARSE, &tick) &&
	    interval_ns >= MIN_TICKS_PER_INTERVAL * to_ns(tick))
		clock_id = CLOCK_MONOTONIC_COARSE;
	find_words();
	origin_ns = read_and_follow();
}

/* The kernel lets only a lone thread do that, so only our signal handlers need to be kept off. */
void clock_before_setns(int kind)
{
	if (kind && !(kind & CLONE_NEWTIME))
		return;
	store(&is_changing_namespace, true);
	use_words(&never);
}

void clock_after_setns(void)
{
	store(&is_changing_namespace, false);
}
