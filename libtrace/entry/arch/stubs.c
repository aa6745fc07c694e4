/* SPDX-License-Identifier: MIT */
/*
 * The C side of the stubs. The runtime is compiled for general registers only,
 * so the vector and x87 state needs saving only around the slow steps, which
 * call libc, liburcu and clients.
 */
#include "entry/arch/stubs.h"

#include <cpuid.h>

#include "count/call-cache.h"
#include "count/gate.h"
#include "entry/dispatch.h"

/* x87, SSE, AVX, AVX-512 and APX. AMX tiles are never live across a call, and take 8 KiB. */
#define SAVED_COMPONENTS 0x800e7
#define LEGACY_BYTES 512
#define HEADER_WORDS 8
#define AREA_BYTES 2688 /* where AVX-512's state ends in XSAVE's standard layout */
#define SPARE_AREAS 32

#ifdef __x86_64__
#define WIDE "64"
#else
#define WIDE ""
#endif

#ifdef __x86_64__
_Static_assert(offsetof(struct this_thread, cache) == THREAD_CACHE, "struct this_thread");
_Static_assert(offsetof(struct call_cache, mask) == CALL_CACHE_MASK &&
		       offsetof(struct call_cache, slots) == CALL_CACHE_SLOTS,
	       "struct call_cache");
_Static_assert(offsetof(struct counter, key) == COUNTER_KEY &&
		       offsetof(struct counter, caller) == COUNTER_CALLER &&
		       offsetof(struct counter, deadline) == COUNTER_DEADLINE &&
		       offsetof(struct counter, calls) == COUNTER_CALLS,
	       "struct counter");
_Static_assert(offsetof(struct kernel_time, seconds) == TIME_SECONDS &&
		       offsetof(struct kernel_time, nanoseconds) == TIME_NANOSECONDS,
	       "struct kernel_time");
_Static_assert(FUNCTION_FACTOR == STUB_KEY_FACTOR, "the key");
#endif
_Static_assert(GATE_WANTS_LEAVES == STUB_WANTS_LEAVES, "the gate's reasons");

struct save_area {
	char legacy[LEGACY_BYTES];
	uint64_t header[HEADER_WORDS];
	char extended[AREA_BYTES - LEGACY_BYTES - HEADER_WORDS * sizeof(uint64_t)];
} __attribute__((aligned(64)));

struct stub_event {
	enum hotorder_event event;
	struct call call;
	struct call_details details;
};

/* Off the stack, since a caller may have little of that left. */
static struct save_area spare_areas[SPARE_AREAS];
static uint32_t spare_taken[SPARE_AREAS];

static bool has_xsave(void)
{
	static enum { UNKNOWN, WITHOUT, WITH } known;
	unsigned int a, b, features, d;

	if (load(&known) == UNKNOWN) {
		__cpuid(1, a, b, features, d);
		store(&known, features & bit_OSXSAVE ? WITH : WITHOUT);
	}
	return known == WITH;
}

static void run_slowly(const struct stub_event *stub, struct save_area *area)
{
	bool extended = has_xsave();

	for (size_t i = 0; i < HEADER_WORDS; i++)
		area->header[i] = 0;
	if (extended)
		__asm__ volatile("xsave" WIDE " %0"
				 : "+m"(*area)
				 : "a"(SAVED_COMPONENTS), "d"(0)
				 : "memory");
	else
		__asm__ volatile("fxsave" WIDE " %0" : "+m"(*area) : : "memory");
	/* Byte 4 has a bit for each x87 register in use, and C code expects them all free. */
	if (area->legacy[4])
		__asm__ volatile("fninit");

	if (stub->event == HOTORDER_EVENT_ENTER)
		dispatch_enter_slowly(&stub->call, &stub->details);
	else
		dispatch_leave_slowly(stub->event, &stub->call, &stub->details);

	if (extended)
		__asm__ volatile("xrstor" WIDE " %0"
				 :
				 : "m"(*area), "a"(SAVED_COMPONENTS), "d"(0)
				 : "memory");
	else
		__asm__ volatile("fxrstor" WIDE " %0" : : "m"(*area) : "memory");
}

static NOINLINE void run_with_area_on_stack(const struct stub_event *stub)
{
	struct save_area area;

	run_slowly(stub, &area);
}

static void handle(const struct stub_event *stub)
{
	size_t first = record_mix(0, (uintptr_t)stub >> 12) % SPARE_AREAS;

	if (stub->event == HOTORDER_EVENT_ENTER ? dispatch_enter_quickly(&stub->call) :
						  dispatch_leave_quickly(stub->event, &stub->call))
		return;
	for (size_t i = first; i < first + SPARE_AREAS; i++) {
		if (load(&spare_taken[i % SPARE_AREAS]) ||
		    exchange(&spare_taken[i % SPARE_AREAS], true))
			continue;
		run_slowly(stub, &spare_areas[i % SPARE_AREAS]);
		store(&spare_taken[i % SPARE_AREAS], false);
		return;
	}
	run_with_area_on_stack(stub);
}

/* The stub's own comes first, and then that of the function that called it. */
static struct call call_by_site(const uintptr_t *return_addresses)
{
	return (struct call){ CALL_BY_SITE, return_addresses[1], return_addresses[0],
			      (uintptr_t)return_addresses };
}

void stub_enter(const uintptr_t *return_addresses)
{
	handle(&(struct stub_event){ HOTORDER_EVENT_ENTER, call_by_site(return_addresses), { 0 } });
}

void stub_leave(const uintptr_t *return_addresses)
{
	handle(&(struct stub_event){ HOTORDER_EVENT_LEAVE, call_by_site(return_addresses), { 0 } });
}

void stub_enter_id(uintptr_t id, void *data, void *frame, void *arguments)
{
	handle(&(struct stub_event){
		HOTORDER_EVENT_ENTER, call_by_id(id), { data, frame, arguments } });
}

void stub_leave_id(uintptr_t id, void *data, void *frame, void *result)
{
	handle(&(struct stub_event){
		HOTORDER_EVENT_LEAVE, call_by_id(id), { data, frame, result } });
}

void stub_tailcall_id(uintptr_t id, void *data, void *frame)
{
	handle(&(struct stub_event){
		HOTORDER_EVENT_TAILCALL, call_by_id(id), { data, frame, NULL } });
}
