/* SPDX-License-Identifier: MIT */
#include "count/early-calls.h"

#include "count/call-cache.h"
#include "count/edge.h"
#include "count/log/log.h"
#include "record/record.h"

#define MAX_EARLY_CALLS 1024

/* There is only one thread so early, and it has no signal handlers. */
static struct {
	size_t count;
	uint64_t lost;
	struct early_call {
		struct call call;
		uint64_t calls;
	} kept[MAX_EARLY_CALLS];
} early;

static const void *volatile own_address = (const void *)&own_address;

bool early_phase(void)
{
	return own_address != (const void *)&own_address || !load(&this_thread.cache);
}

static bool same_call(const struct call *a, const struct call *b)
{
	return a->site == b->site && a->caller == b->caller && a->function == b->function;
}

void early_keep(const struct call *call)
{
	size_t i = 0;

	while (i < early.count && !same_call(&early.kept[i].call, call))
		i++;
	if (i == MAX_EARLY_CALLS) {
		early.lost++;
		return;
	}
	if (i == early.count)
		early.kept[early.count++].call = *call;
	early.kept[i].calls++;
}

bool early_has_calls(void)
{
	return early.count;
}

/* How they nested was not kept, and their frames are gone, so each is logged as a leaf. */
static void replay(const struct early_call *kept)
{
	struct call call = kept->call;
	const uintptr_t frame[] = { call.site, call.caller };

	call.stack = (uintptr_t)frame;
	for (uint64_t i = 0; i < kept->calls; i++) {
		edge_count(&call);
		if (log_is_on())
			log_leave(&call);
	}
}

void early_replay(void)
{
	for (size_t i = 0; i < early.count; i++)
		replay(&early.kept[i]);
	if (early.lost)
		record_lose(early.lost, LOSS_TOO_EARLY);
}
