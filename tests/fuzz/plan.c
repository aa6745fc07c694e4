/* SPDX-License-Identifier: MIT */
/* Whatever passes for a plan is put into a process without touching memory that is not its own. */
#include <glib.h>
#include <string.h>

#include "plan-format.h"

#define BIAS UINT64_C(0x555555554000)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_piece(struct installation *installation, uint64_t address, uint32_t size)
{
	g_assert(address - BIAS - installation->plan->origin + size <= INT32_MAX);
	memset(installation->piece, 0, size);
	return true;
}

static bool write_stubs(struct installation *installation, uint64_t address, uint32_t size)
{
	g_assert(size && size <= PLAN_PIECE_BYTES);
	g_assert(address - installation->region + size <= plan_region_bytes(installation->plan));
	return true;
}

static bool admits(struct installation *installation, const struct plan_site *site, uint8_t *bytes)
{
	installation_make_patch(installation, site, bytes);
	g_assert(site->stub < installation->plan->stub_bytes);
	return true;
}

/* Chance would never get the header right, so most inputs have it mended. */
static void mend(struct plan *plan, size_t size)
{
	size_t rest = size - sizeof(*plan);

	plan->magic = PLAN_MAGIC;
	plan->data_bytes &= PLAN_MAX_BYTES - PLAN_PAGE;
	plan->site_count %= rest / sizeof(struct plan_site) + 1;
	rest -= plan->site_count * sizeof(struct plan_site);
	plan->link_count %= rest / sizeof(struct plan_site) + 1;
	rest -= plan->link_count * sizeof(struct plan_site);
	plan->relocation_count %= rest / sizeof(uint32_t) + 1;
	plan->stub_bytes = (uint32_t)(rest - plan->relocation_count * sizeof(uint32_t));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static uint8_t piece[PLAN_PIECE_BYTES];
	g_autofree struct plan *plan = g_memdup2(data, size);
	struct installation installation = { plan,	 BIAS,	      0,      piece,
					     read_piece, write_stubs, admits, false };

	if (size >= sizeof(*plan) && plan->padding % 8)
		mend(plan, size);
	if (!plan_is_valid(plan, size))
		return 0;
	installation.region = installation_place(&installation, plan->padding % REGION_PLACES);
	g_assert(installation_write_stubs(&installation));
	installation.write = read_piece;
	g_assert(installation_patch(&installation));
	return 0;
}
