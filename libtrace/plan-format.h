/* SPDX-License-Identifier: MIT */
/*
 * A plan: the jumps and stubs for one build of a module, and how to put them into
 * a process. The tool decodes a module once, and the agent in each process only
 * copies. A plan lasts no longer than its recording, so it has no versions.
 *
 * The file is a header, the sites, the links, the relocations and the stubs. In a process,
 * the module gets a region within reach of a jump:
 *
 *     the run's page | the module's data | its stubs
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "record-format.h"

#define PLAN_MAGIC UINT64_C(0x6e616c7020746f68)
#define PLAN_PAGE 4096u
#define PLAN_MAX_BYTES (1u << 29) /* of each part */
#define PLAN_PIECE_BYTES 65536u /* that are changed at once */

#define JUMP_OPCODE 0xe9
#define JUMP_BYTES 5
#define HOP_OPCODE 0xeb
#define HOP_BYTES 2

/* Every region of a run begins with the same page. */
struct run_page {
	uint32_t ticket; /* stubs number the functions from it, as they are first called */
	uint32_t is_held; /* a process has locked the file, so the lock now tells of its life */
	uint32_t recorder; /* its process ID */
	uint32_t failure; /* an errno, if a plan could not be put in */
	uint32_t may_lack_libraries; /* the agent could not ask about some, or hear of them */
	uint32_t shows_image; /* to a library that may look the program up in /proc */
};

struct plan {
	shared64 magic;
	shared64 inode; /* of the module's file */
	shared64 origin; /* the link address that sites count from */
	shared64 low, high; /* the link addresses of the module's start, and of the last that stubs
			       refer to */
	uint32_t site_count, link_count, relocation_count;
	uint32_t data_bytes; /* whole pages */
	uint32_t stub_bytes;
	uint32_t padding;
};

/* A site is at a function's entry. A link is elsewhere, and serves one that is too short for a
 * jump. */
enum plan_patch {
	PATCH_JUMP,
	PATCH_HOP, /* a short jump, to an island */
	PATCH_ISLAND, /* a link: a jump in the padding nearby */
	PATCH_OPERAND, /* a link: a call or jump to the function is led to its stub instead */
};

/* Sites rise, and so do their bodies. Links rise too, and have none. */
struct plan_site {
	uint32_t offset;
	uint32_t stub, body; /* among the stubs: where the jump leads, and the displaced bytes */
	uint32_t checksum; /* of those bytes, as the module's file has them */
	uint8_t length; /* how many they are */
	uint8_t patch;
	int8_t hop; /* for both a hop and its island: the hop's operand */
	uint8_t fakes_call; /* which a shadow stack would not allow */
};

/* A relocation is the offset of a 32-bit field among the stubs, times 4, plus its kind. They rise.
 */
enum plan_relocation { RELATIVE_TO_MODULE, ABSOLUTE_IN_MODULE, ABSOLUTE_IN_REGION };

#define PLAN_RELOCATION(offset, kind) ((uint32_t)(offset) << 2 | (kind))

static inline const struct plan_site *plan_sites(const struct plan *plan)
{
	return (const struct plan_site *)(plan + 1);
}

static inline const struct plan_site *plan_links(const struct plan *plan)
{
	return plan_sites(plan) + plan->site_count;
}

static inline uint32_t plan_patch_bytes(const struct plan_site *site)
{
	return site->patch == PATCH_HOP ? HOP_BYTES : JUMP_BYTES;
}

static inline const uint32_t *plan_relocations(const struct plan *plan)
{
	return (const uint32_t *)(plan_links(plan) + plan->link_count);
}

static inline const uint8_t *plan_stubs(const struct plan *plan)
{
	return (const uint8_t *)(plan_relocations(plan) + plan->relocation_count);
}

static inline uint32_t plan_stubs_offset(const struct plan *plan)
{
	return PLAN_PAGE + plan->data_bytes;
}

static inline uint32_t plan_region_bytes(const struct plan *plan)
{
	return (plan_stubs_offset(plan) + plan->stub_bytes + PLAN_PAGE - 1) & -PLAN_PAGE;
}

static inline uint32_t plan_checksum(const uint8_t *bytes, uint32_t length)
{
	uint32_t sum = 0;

	while (length--)
		sum = (sum ^ *bytes++) * UINT32_C(0x01000193) + 1;
	return sum;
}

static inline bool plan_sites_are_valid(const struct plan *plan, const struct plan_site *site,
					uint32_t count)
{
	uint64_t end = 0;

	for (; count; count--, site++) {
		if (site->offset < end || site->length < plan_patch_bytes(site) ||
		    site->stub >= plan->stub_bytes || site->body >= plan->stub_bytes)
			return false;
		end = (uint64_t)site->offset + site->length;
	}
	return end <= INT32_MAX;
}

/* Nothing else here may be called on a plan that fails this. */
static inline bool plan_is_valid(const struct plan *plan, uint64_t size)
{
	uint64_t end = 0;

	if (size < sizeof(*plan) || plan->magic != PLAN_MAGIC ||
	    plan->data_bytes > PLAN_MAX_BYTES || plan->data_bytes % PLAN_PAGE ||
	    plan->stub_bytes > PLAN_MAX_BYTES ||
	    size != sizeof(*plan) +
			    ((uint64_t)plan->site_count + plan->link_count) *
				    sizeof(struct plan_site) +
			    (uint64_t)plan->relocation_count * sizeof(uint32_t) + plan->stub_bytes)
		return false;
	for (uint32_t i = 0; i < plan->relocation_count; i++) {
		if (plan_relocations(plan)[i] >> 2 < end)
			return false;
		end = (plan_relocations(plan)[i] >> 2) + sizeof(uint32_t);
	}
	return end <= plan->stub_bytes &&
	       plan_sites_are_valid(plan, plan_sites(plan), plan->site_count) &&
	       plan_sites_are_valid(plan, plan_links(plan), plan->link_count);
}

/* A plan in one process. */
struct installation {
	const struct plan *plan;
	uint64_t bias, region;
	uint8_t *piece; /* room for PLAN_PIECE_BYTES */
	bool (*read)(struct installation *installation, uint64_t address, uint32_t size);
	bool (*write)(struct installation *installation, uint64_t address, uint32_t size);
	/* Whether the site, whose bytes are these, is to get its jump. */
	bool (*admits)(struct installation *installation, const struct plan_site *site,
		       uint8_t *bytes);
	bool lacks_island; /* so that a hop might lead nowhere */
};

static inline uint64_t installation_site(const struct installation *installation,
					 const struct plan_site *site)
{
	return installation->bias + installation->plan->origin + site->offset;
}

static inline uint64_t installation_stubs(const struct installation *installation)
{
	return installation->region + plan_stubs_offset(installation->plan);
}

/*
 * The places for a region, in turn, or 0 for one that is no good. The nearest below the
 * module come first, since processors predict a near jump better. Then come the farthest
 * above, since that is where the heap grows; AddressSanitizer needs all from 2 GiB on.
 */
#define REGION_PLACES 1024u

static inline uint64_t installation_place(const struct installation *installation, uint32_t turn)
{
	const uint64_t reach = INT32_MAX, lowest = 1u << 20, step = 2u << 20;
	uint64_t low = (installation->bias + installation->plan->low) & -(uint64_t)PLAN_PAGE;
	uint64_t high = installation->bias + installation->plan->high;
	uint64_t size = plan_region_bytes(installation->plan);
	uint64_t below = size + (uint64_t)turn * turn * PLAN_PAGE,
		 above = (REGION_PLACES - turn) * step;

	if (turn < REGION_PLACES / 2)
		return low > below + lowest && high - low + below < reach ? low - below : 0;
	return low + above > high + step && above + size < reach ? low + above : 0;
}

static inline uint64_t installation_first_place(const struct installation *installation)
{
	uint64_t place = 0;

	for (uint32_t turn = 0; !place && turn < REGION_PLACES; turn++)
		place = installation_place(installation, turn);
	return place;
}

static inline void plan_add_to_field(uint8_t *field, uint64_t amount)
{
	uint32_t value;

	__builtin_memcpy(&value, field, sizeof(value));
	value += (uint32_t)amount;
	__builtin_memcpy(field, &value, sizeof(value));
}

static inline bool installation_write_stubs(struct installation *installation)
{
	const struct plan *plan = installation->plan;
	const uint32_t *relocation = plan_relocations(plan);
	const uint32_t *last = relocation + plan->relocation_count;
	const uint64_t amounts[4] = {
		[RELATIVE_TO_MODULE] = installation->bias - installation_stubs(installation),
		[ABSOLUTE_IN_MODULE] = installation->bias,
		[ABSOLUTE_IN_REGION] = installation->region,
	};

	for (uint32_t start = 0, size; start < plan->stub_bytes; start += size) {
		size = plan->stub_bytes - start;
		size = size < PLAN_PIECE_BYTES ? size : PLAN_PIECE_BYTES;
		__builtin_memcpy(installation->piece, plan_stubs(plan) + start, size);
		for (; relocation < last && (*relocation >> 2) - start < size; relocation++) {
			uint32_t at = (*relocation >> 2) - start;

			if (at + sizeof(uint32_t) > size) {
				size = at;
				break;
			}
			plan_add_to_field(installation->piece + at, amounts[*relocation & 3]);
		}
		if (!installation->write(installation, installation_stubs(installation) + start,
					 size))
			return false;
	}
	return true;
}

/* Changes the site's own bytes to its patch. */
static inline void installation_make_patch(const struct installation *installation,
					   const struct plan_site *site, uint8_t *bytes)
{
	uint32_t distance = (uint32_t)(installation_stubs(installation) + site->stub -
				       installation_site(installation, site) - JUMP_BYTES);

	if (site->patch == PATCH_HOP) {
		bytes[0] = HOP_OPCODE;
		bytes[1] = (uint8_t)site->hop;
		return;
	}
	if (site->patch != PATCH_OPERAND)
		bytes[0] = JUMP_OPCODE;
	__builtin_memcpy(bytes + 1, &distance, sizeof(distance));
}

/* The last site that goes into one piece with the first. A gap may be unmapped, so it ends a piece.
 */
static inline const struct plan_site *plan_piece_end(const struct plan_site *first,
						     const struct plan_site *end)
{
	const struct plan_site *next = first + 1;

	while (next < end && next->offset / PLAN_PAGE - next[-1].offset / PLAN_PAGE <= 1 &&
	       next->offset + next->length - first->offset <= PLAN_PIECE_BYTES)
		next++;
	return next - 1;
}

typedef bool site_change(struct installation *installation, const struct plan_site *site,
			 uint8_t *bytes);

/*
 * Calls `change` on the bytes of all sites or all links, a piece at a time, and writes
 * back the pieces in which it changed any. No thread may be running those bytes.
 */
static inline bool installation_edit(struct installation *installation,
				     const struct plan_site *first, uint32_t count,
				     site_change *change)
{
	for (const struct plan_site *end = first + count, *last; first < end; first = last + 1) {
		uint64_t address = installation_site(installation, first);
		bool is_changed = false;
		uint32_t size;

		last = plan_piece_end(first, end);
		size = last->offset + last->length - first->offset;
		if (!installation->read(installation, address, size))
			return false;
		for (const struct plan_site *site = first; site <= last; site++)
			is_changed |= change(installation, site,
					     installation->piece + site->offset - first->offset);
		if (is_changed && !installation->write(installation, address, size))
			return false;
	}
	return true;
}

/* Bytes that differ from the file's, as a debugger's breakpoint does, are left alone. */
static inline bool installation_patch_site(struct installation *installation,
					   const struct plan_site *site, uint8_t *bytes)
{
	if ((site->patch == PATCH_HOP && installation->lacks_island) ||
	    !installation->admits(installation, site, bytes) ||
	    plan_checksum(bytes, site->length) != site->checksum) {
		installation->lacks_island |= site->patch == PATCH_ISLAND;
		return false;
	}
	installation_make_patch(installation, site, bytes);
	return true;
}

static inline bool installation_patch(struct installation *installation)
{
	const struct plan *plan = installation->plan;

	return installation_edit(installation, plan_links(plan), plan->link_count,
				 installation_patch_site) &&
	       installation_edit(installation, plan_sites(plan), plan->site_count,
				 installation_patch_site);
}
