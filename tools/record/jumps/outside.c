/* SPDX-License-Identifier: MIT */
#include "record/jumps/outside.h"

#include <string.h>
#include <unistd.h>

#define SAMPLED_SITES 8

static bool read_piece(struct installation *installation, uint64_t address, uint32_t size)
{
	return pread(((struct outside *)installation)->memory, installation->piece, size,
		     (off_t)address) == (ssize_t)size;
}

static bool write_piece(struct installation *installation, uint64_t address, uint32_t size)
{
	return pwrite(((struct outside *)installation)->memory, installation->piece, size,
		      (off_t)address) == (ssize_t)size;
}

void outside_init(struct outside *outside, const struct placement *placement, int memory)
{
	outside->installation = (struct installation){ .plan = placement->plan->plan,
						       .bias = placement->bias,
						       .region = placement->region,
						       .piece = outside->piece,
						       .read = read_piece,
						       .write = write_piece };
	outside->plan = placement->plan;
	outside->memory = memory;
}

void outside_undo(const struct installation *installation, const struct plan_site *site,
		  uint8_t *bytes)
{
	const struct jump_plan *plan = ((const struct outside *)installation)->plan;

	memcpy(bytes, plan->originals[site - plan_sites(plan->plan)], plan_patch_bytes(site));
}

static bool is_patch(const struct installation *installation, const struct plan_site *site,
		     const uint8_t *bytes)
{
	uint8_t patch[JUMP_BYTES];

	outside_undo(installation, site, patch);
	installation_make_patch(installation, site, patch);
	return !memcmp(bytes, patch, plan_patch_bytes(site));
}

bool outside_has_jumps(struct outside *outside)
{
	struct installation *installation = &outside->installation;
	const struct plan_site *sites = plan_sites(installation->plan);

	for (uint32_t i = 0; i < MIN(installation->plan->site_count, SAMPLED_SITES); i++)
		if (read_piece(installation, installation_site(installation, &sites[i]),
			       plan_patch_bytes(&sites[i])) &&
		    is_patch(installation, &sites[i], outside->piece))
			return true;
	return false;
}

static bool restore_any(struct installation *installation, const struct plan_site *site,
			uint8_t *bytes)
{
	if (!is_patch(installation, site, bytes))
		return false;
	outside_undo(installation, site, bytes);
	return true;
}

static bool restore_operand(struct installation *installation, const struct plan_site *site,
			    uint8_t *bytes)
{
	return site->patch == PATCH_OPERAND && restore_any(installation, site, bytes);
}

bool outside_restore(struct outside *outside)
{
	const struct plan *plan = outside->plan->plan;

	return installation_edit(&outside->installation, plan_sites(plan), plan->site_count,
				 restore_any) &&
	       installation_edit(&outside->installation, plan_links(plan), plan->link_count,
				 restore_operand);
}

bool outside_restore_islands(struct outside *outside)
{
	const struct plan *plan = outside->plan->plan;

	return installation_edit(&outside->installation, plan_links(plan), plan->link_count,
				 restore_any);
}
