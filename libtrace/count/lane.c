/* SPDX-License-Identifier: MIT */
#include "count/lane.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "count/clock.h"
#include "record/record.h"
#include "sys/process.h"

/* An owner is a PID namespace and a thread ID in it. 0 is one whose death we cannot see. */
#define OWNER(namespace, tid) ((uint64_t)(namespace) << 32 | (uint32_t)(tid))
#define OWNER_EXITING (UINT64_C(1) << 31)
#define OWNER_TID(owner) ((pid_t)((owner) & (OWNER_EXITING - 1)))

#define ADOPTION_PROBES 16
#define SPARE_HINTS 32
#define HINTS_MAPPING ((HINTS_BYTES + MAX_PAGE_SIZE - 1) & -(size_t)MAX_PAGE_SIZE)

static struct hints *hints_of_lane[MAX_LANES];
static char *spare_hints;
static uint32_t spare_hints_taken;
static THREAD_LOCAL bool laneless;

static NOINLINE uint32_t pid_namespace(void)
{
	struct stat status;

	if (!load(&process.pid_namespace) && !stat("/proc/self/ns/pid", &status))
		store(&process.pid_namespace, (uint32_t)status.st_ino);
	return process.pid_namespace;
}

/*
 * A vfork child runs on its parent's TLS, so its death would not free a lane
 * that it took. Only threads and forks made by libc have a robust list.
 */
static uint64_t own_identity(void)
{
	void *robust_list = NULL;
	size_t size;

	if (process_is_sandboxed() || syscall(SYS_get_robust_list, 0, &robust_list, &size) ||
	    !robust_list || !pid_namespace())
		return 0;
	return OWNER(pid_namespace(), gettid());
}

static bool is_dead(uint64_t owner, uint64_t self)
{
	return owner >> 32 == self >> 32 && checked(sched_getscheduler(OWNER_TID(owner))) == -ESRCH;
}

/* A few scattered probes keep the lanes near the peak number of threads, at a fixed cost. */
static uint32_t adopt_lane(uint64_t self)
{
	uint32_t count = lanes_in_use();

	for (uint32_t probe = 0; self && probe < count && probe < ADOPTION_PROBES; probe++) {
		uint32_t index =
			count <= ADOPTION_PROBES ?
				probe :
				(uint32_t)(record_mix(record_mix(0, self), probe) >> 32) % count;
		uint64_t owner = load(&record.run->lane_owners[index]);

		if (is_dead(owner, self) &&
		    compare_swap(&record.run->lane_owners[index], owner, self))
			return index + 1;
	}
	return 0;
}

static uint32_t take_lane(void)
{
	uint64_t self = own_identity();
	uint32_t lane = adopt_lane(self);

	if (lane || load(&record.run->lane_count) >= MAX_LANES)
		return lane;
	lane = fetch_add(&record.run->lane_count, 1) + 1;
	if (lane > MAX_LANES)
		return 0;
	store(&record.run->lane_owners[lane - 1], self);
	return lane;
}

static void *map_hints(size_t count)
{
	size_t size = count * HINTS_MAPPING;
	void *start = process_map(size);

	if (start && madvise(start, size, MADV_WIPEONFORK)) {
		munmap(start, size);
		return NULL;
	}
	return start;
}

void lanes_keep_spare_hints(void)
{
	if (!load(&spare_hints))
		store(&spare_hints, map_hints(SPARE_HINTS));
}

static struct hints *take_spare_hints(void)
{
	uint32_t index = fetch_add(&spare_hints_taken, 1);

	return spare_hints && index < SPARE_HINTS ? (void *)(spare_hints + index * HINTS_MAPPING) :
						    NULL;
}

static struct hints *hints_for(uint32_t lane)
{
	struct hints *inherited = load(&hints_of_lane[lane - 1]);

	if (thread_hints != &hints_placeholder)
		return thread_hints; /* wiped by a fork */
	/* A wiped table may still be in use by the thread that forked. */
	if (inherited && inherited->lane == lane)
		return inherited;
	return process_is_sandboxed() ? take_spare_hints() : map_hints(1);
}

/* If a signal handler interrupts this, both take a lane, and one of them stays unused. */
struct hints *lane_acquire(void)
{
	struct hints *hints = thread_hints;
	uint32_t lane;

	if (hints->lane)
		return hints;
	if (laneless)
		return NULL;
	clock_check_words();
	lane = take_lane();
	hints = lane ? hints_for(lane) : NULL;
	if (!hints) {
		laneless = true;
		return NULL;
	}
	store(&hints->mask, 0);
	writer_reset(&hints->log);
	store(&hints->lane, lane);
	store(&hints_of_lane[lane - 1], hints);
	store(&thread_hints, hints);
	return hints;
}

void lane_renounce(void)
{
	store(&laneless, true);
	store(&thread_hints, &hints_placeholder);
}

uint32_t lanes_in_use(void)
{
	uint32_t count = load(&record.run->lane_count);

	return count < MAX_LANES ? count : MAX_LANES;
}

void lanes_disable_hints(void)
{
	for (uint32_t i = 0, count = lanes_in_use(); i < count; i++) {
		struct hints *hints = load(&hints_of_lane[i]);

		if (hints && load(&hints->mask))
			store(&hints->mask, 0);
	}
}

void lanes_mark_exiting(pid_t pid)
{
	uint64_t owner = OWNER(pid_namespace(), pid);

	for (uint32_t i = 0, count = lanes_in_use(); i < count; i++)
		compare_swap(&record.run->lane_owners[i], owner, owner | OWNER_EXITING);
}

bool lanes_have_running_process(pid_t pid)
{
	uint64_t owner = OWNER(pid_namespace(), pid);

	for (uint32_t i = 0, count = lanes_in_use(); pid && i < count; i++)
		if (load(&record.run->lane_owners[i]) == owner)
			return true;
	return false;
}
