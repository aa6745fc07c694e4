/* SPDX-License-Identifier: MIT */
#include "early.h"

#include "edge.h"
#include "hints.h"
#include "record.h"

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
	return own_address != (const void *)&own_address || !load(&thread_hints);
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

void early_replay(void)
{
	for (size_t i = 0; i < early.count; i++)
		edge_count(&early.kept[i].call, early.kept[i].calls);
	if (early.lost)
		record_lose(early.lost, LOSS_TOO_EARLY);
}
