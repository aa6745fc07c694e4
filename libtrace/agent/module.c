/* SPDX-License-Identifier: MIT */
/*
 * Code is changed through /proc/self/mem, since mprotect() is what sandboxes and
 * security modules forbid. That copies every page, so for a large program the recorder
 * may offer an image: code that is patched already, for all of its processes to map.
 */
#include "agent/module.h"

#include "agent/ask.h"
#include "agent/image.h"
#include "agent/proc.h"

struct own_installation {
	struct installation installation;
	int memory;
	long failure;
	bool has_shadow_stack;
};

static uint8_t piece[PLAN_PIECE_BYTES];

/* This mapping keeps the run's lock when none of its modules is loaded. */
static struct run_page *run_page;
static uint32_t run_of_page;

static struct own_installation *own(struct installation *installation)
{
	return (struct own_installation *)installation;
}

static bool is_whole(struct installation *installation, long result, uint32_t size)
{
	if (result != (long)size)
		own(installation)->failure = result < 0 ? -result : ERROR_IO;
	return result == (long)size;
}

static bool read_piece(struct installation *installation, uint64_t address, uint32_t size)
{
	return is_whole(installation,
			system_read_at(own(installation)->memory, piece, size, address), size);
}

static bool write_piece(struct installation *installation, uint64_t address, uint32_t size)
{
	return is_whole(installation,
			system_write_at(own(installation)->memory, piece, size, address), size);
}

static bool admits(struct installation *installation, const struct plan_site *site, uint8_t *bytes)
{
	(void)bytes;
	return !site->fakes_call || !own(installation)->has_shadow_stack;
}

/* Returns 0 or an errno. */
static long map_plan(struct module *module, uint32_t number)
{
	int fd = ask_open(number, false);
	long size = fd < 0 ? 0 : system_file_size(fd);
	const struct plan *plan =
		size > 0 ? system_map_file(NULL, (size_t)size, MAY_READ, fd, 0) : NULL;

	system_close(fd);
	if (plan && plan_is_valid(plan, (uint64_t)size) && plan->inode == module->inode) {
		module->plan = plan;
		module->plan_bytes = (size_t)size;
	} else {
		system_unmap(plan, (size_t)size);
	}
	if (module->plan)
		return 0;
	return fd < 0 ? -fd : ERROR_INVALID;
}

static bool hold_run(int fd, uint32_t run)
{
	if (fd < 0 || system_lock_shared(fd))
		return false;
	if (run_of_page == run)
		return true;
	system_unmap(run_page, PLAN_PAGE);
	run_page = system_map_file(NULL, PLAN_PAGE, MAY_READ | MAY_WRITE, fd, 0);
	run_of_page = run_page ? run : 0;
	if (run_page)
		store(&run_page->is_held, true);
	return run_page;
}

static uint8_t *reserve_region(const struct installation *installation)
{
	for (uint32_t turn = 0; turn < REGION_PLACES; turn++) {
		uint64_t place = installation_place(installation, turn);
		uint8_t *region =
			place && place == (uintptr_t)place ?
				system_map_free_place((uintptr_t)place,
						      plan_region_bytes(installation->plan),
						      MAY_READ | MAY_EXECUTE) :
				NULL;

		if (region)
			return region;
	}
	return NULL;
}

/* An image is made for a region at the first place, and has every jump in it. */
static bool fits_image(const struct own_installation *ours)
{
	return !ours->has_shadow_stack &&
	       ours->installation.region == installation_first_place(&ours->installation);
}

static bool map_region(struct own_installation *ours, int run_file,
		       const struct board_question *answer)
{
	struct installation *installation = &ours->installation;
	const struct plan *plan = installation->plan;
	uint8_t *region = reserve_region(installation);

	installation->region = (uintptr_t)region;
	if (region && system_map_file(region, PLAN_PAGE, MAY_READ | MAY_WRITE, run_file, 0) &&
	    system_map_file(region + PLAN_PAGE, plan->data_bytes, MAY_READ | MAY_WRITE, run_file,
			    answer->data_page) &&
	    ((fits_image(ours) &&
	      image_map_stubs(answer, (uintptr_t)installation_stubs(installation))) ||
	     installation_write_stubs(installation)))
		return true;
	system_unmap(region, plan_region_bytes(plan));
	return false;
}

/* Returns 0 or an errno. The jumps that were written before a failure stay, and work. */
static long install(struct module *module, const struct board_question *answer, int run_file,
		    int memory)
{
	struct own_installation ours = {
		.installation = { module->plan, module->bias, 0, piece, read_piece, write_piece,
				  admits, false },
		.memory = memory,
		.has_shadow_stack = system_has_shadow_stack(),
	};

	if (!map_region(&ours, run_file, answer))
		return ours.failure ? ours.failure : ERROR_NO_MEMORY;
	module->stub_bytes = module->plan->stub_bytes;
	store(&module->stubs, (uint8_t *)(uintptr_t)installation_stubs(&ours.installation));
	if (!fits_image(&ours) || !image_map_code(answer))
		installation_patch(&ours.installation);
	return ours.failure;
}

void module_note_missed(void)
{
	if (run_page)
		store(&run_page->may_lack_libraries, true);
}

void module_note_image_seen(void)
{
	if (run_page)
		store(&run_page->shows_image, true);
}

void module_install(struct module *module, const struct board_question *answer, uint32_t run)
{
	int run_file = ask_open(run, true);

	if (hold_run(run_file, run)) {
		int memory = proc_open_memory();
		long failure = memory < 0 ? -memory : map_plan(module, answer->plan);

		if (!failure && module->plan)
			failure = install(module, answer, run_file, memory);
		if (failure)
			store(&run_page->failure, (uint32_t)failure);
		system_close(memory);
	} else {
		module_note_missed();
	}
	system_close(run_file);
}

void module_forget(struct module *module)
{
	uint8_t *stubs = module->stubs;

	store(&module->stubs, NULL);
	if (stubs)
		system_unmap(stubs - plan_stubs_offset(module->plan),
			     plan_region_bytes(module->plan));
	system_unmap(module->plan, module->plan_bytes);
	*module = (struct module){ 0 };
}

uintptr_t module_origin_of(const struct module *module, uintptr_t address)
{
	uintptr_t offset = address - (uintptr_t)module->stubs;
	const struct plan_site *site = plan_sites(module->plan);

	for (uint32_t count = module->plan->site_count; count > 1; count -= count / 2)
		if (site[count / 2].body <= offset)
			site += count / 2;
	if (!module->plan->site_count || offset - site->body >= site->length)
		return 0;
	return module->bias + (uintptr_t)module->plan->origin + site->offset + offset - site->body;
}
