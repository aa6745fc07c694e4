/* SPDX-License-Identifier: MIT */
/*
 * Patching a process that has no agent. It is held for a moment, one of its threads
 * maps the regions, and we write the stubs and the jumps.
 */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/extent.h"
#include "process/hold.h"
#include "record/jumps/jumper.h"
#include "record/jumps/newcomers.h"
#include "record/jumps/outside.h"
#include "record/jumps/planner.h"

#define FIRST_REST_US 250000
#define OWN_RUN UINT32_MAX /* a number that the board does not come to */

struct patching {
	struct outside outside;
	const struct memory_map *map;
	GHashTable *interrupted; /* a set of sites, in which a signal handler is to go on */
	bool has_shadow_stack;
};

static bool check_call(int64_t result, const char *what, GError **error)
{
	return result >= 0 || fail(error, "it cannot %s: %s", what, g_strerror((int)-result));
}

static bool reserve_region(struct injection *injection, struct placement *placement, GError **error)
{
	const struct installation installation = { .plan = placement->plan->plan,
						   .bias = placement->bias };
	const uint64_t size = plan_region_bytes(installation.plan);
	int64_t start = -EEXIST;

	for (uint32_t turn = 0; turn < REGION_PLACES && (start == -EEXIST || start == -ENOMEM);
	     turn++) {
		uint64_t place = installation_place(&installation, turn);

		if (place && (!placement->plan->is_32_bit || place + size <= UINT32_MAX))
			start = injection_call(
				injection,
				&(struct injected_call){
					CALL_MMAP,
					{ place, size, PROT_READ | PROT_EXEC,
					  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
					  UINT64_MAX, 0 } });
	}
	placement->region = start > 0 ? (uint64_t)start : 0;
	return check_call(start, "map memory for the stubs", error);
}

static bool map_shared(struct injection *injection, uint64_t address, uint64_t size, uint64_t fd,
		       uint32_t page, GError **error)
{
	return check_call(
		injection_call(injection,
			       &(struct injected_call){ CALL_MMAP,
							{ address, size, PROT_READ | PROT_WRITE,
							  MAP_SHARED | MAP_FIXED, fd,
							  (uint64_t)page * PLAN_PAGE } }),
		"map memory for the marks", error);
}

static bool map_region(struct jump_run *run, struct injection *injection, uint64_t fd,
		       const struct newcomer *module, GError **error)
{
	struct placement *placement =
		jump_run_place(run, module->plan, module->bias, module->is_executable, error);

	/* A library that is loaded again at the same address gets its old region. */
	if (placement && placement->region)
		return true;
	return placement && reserve_region(injection, placement, error) &&
	       map_shared(injection, placement->region, PLAN_PAGE, fd, 0, error) &&
	       map_shared(injection, placement->region + PLAN_PAGE, module->plan->data.bytes, fd,
			  placement->data_page, error);
}

/* A struct flock of zeros asks for a read lock on the whole file. */
static bool share_file(struct jumper *jumper, struct injection *injection, uint64_t fd,
		       GError **error)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/fd/%" PRIu64, injection->thread, fd);
	const uint64_t whole_file =
		injection_put(injection, &(struct flock){ 0 }, sizeof(struct flock));
	int ours = open(path, O_RDWR | O_CLOEXEC);
	struct stat status;

	if (ours < 0 || fstat(ours, &status))
		return fail_errno(error, "cannot open %s", path);
	if (!jumper->own_run)
		jumper->own_run = jumper_add_run(jumper, OWN_RUN, process_work(injection->thread));
	g_array_append_vals(jumper->own_files, &(uint64_t){ status.st_ino }, 1);
	return jump_run_add_file(jumper->own_run, ours, error) &&
	       check_call(injection_call(injection,
					 &(struct injected_call){
						 CALL_FCNTL, { fd, F_OFD_SETLK, whole_file } }),
			  "lock a file", error);
}

static bool map_regions(struct jumper *jumper, struct hold *hold, const GArray *modules,
			GError **error)
{
	struct injection injection;
	int64_t fd;
	bool done;

	if (!hold_begin_injection(hold, &injection, error))
		return false;
	fd = injection_call(&injection,
			    &(struct injected_call){ CALL_MEMFD_CREATE,
						     { injection_put(&injection, RUN_FILE_MARK,
								     sizeof(RUN_FILE_MARK)),
						       MFD_CLOEXEC } });
	done = check_call(fd, "make a file in memory", error) &&
	       share_file(jumper, &injection, (uint64_t)fd, error);
	for (guint i = 0; done && i < modules->len; i++)
		done = map_region(jumper->own_run, &injection, (uint64_t)fd,
				  &g_array_index(modules, struct newcomer, i), error);
	if (fd >= 0)
		injection_call(&injection, &(struct injected_call){ CALL_CLOSE, { (uint64_t)fd } });
	injection_end(&injection);
	return done;
}

/* The stubs of a region come right after its shared part. */
static bool is_old_stub(const struct memory_map *map, uint64_t address)
{
	uint64_t nearest = 0;

	for (guint i = 0; i < map->shared->len; i++)
		if (strstr(memory_map_shared(map, i)->path, RUN_FILE_MARK) &&
		    memory_map_shared(map, i)->end <= address)
			nearest = memory_map_shared(map, i)->end;
	for (guint i = 0; i < map->code->len; i++)
		if (memory_map_code(map, i)->start >= nearest &&
		    memory_map_code(map, i)->start <= address)
			return false;
	return nearest && address - nearest < PLAN_MAX_BYTES;
}

/* An island that serves another function must go on doing so. */
static bool serves_another(const struct patching *patching, const struct plan_site *island)
{
	const uint64_t address = installation_site(&patching->outside.installation, island);

	for (int hop = INT8_MIN; hop <= INT8_MAX; hop++) {
		uint8_t bytes[HOP_BYTES] = { 0 };

		if (hop != island->hop &&
		    pread(patching->outside.memory, bytes, sizeof(bytes),
			  (off_t)address - hop - HOP_BYTES) > 0 &&
		    bytes[0] == HOP_OPCODE && (int8_t)bytes[1] == hop)
			return true;
	}
	return false;
}

static bool is_left_behind(const struct patching *patching, const struct plan_site *site,
			   const uint8_t *bytes)
{
	uint64_t target = installation_site(&patching->outside.installation, site) + JUMP_BYTES;
	int32_t distance;

	if (site->patch == PATCH_HOP)
		return bytes[0] == HOP_OPCODE && (int8_t)bytes[1] == site->hop;
	memcpy(&distance, bytes + 1, sizeof(distance));
	target += (uint64_t)distance;
	return (site->patch == PATCH_OPERAND || bytes[0] == JUMP_OPCODE) &&
	       is_old_stub(patching->map,
			   patching->outside.plan->is_32_bit ? (uint32_t)target : target) &&
	       (site->patch != PATCH_ISLAND || !serves_another(patching, site));
}

/* What an earlier recording has left behind is taken over. */
static bool admits(struct installation *installation, const struct plan_site *site, uint8_t *bytes)
{
	const struct patching *patching = (const struct patching *)installation;
	uint8_t own[UINT8_MAX];

	if ((site->fakes_call && patching->has_shadow_stack) ||
	    g_hash_table_contains(patching->interrupted, site))
		return false;
	if (!is_left_behind(patching, site, bytes))
		return true;
	memcpy(own, bytes, site->length);
	outside_undo(installation, site, own);
	if (plan_checksum(own, site->length) == site->checksum)
		memcpy(bytes, own, site->length);
	return true;
}

static const struct plan_site *site_over(const struct placement *placement, uint64_t address)
{
	const struct plan *plan = placement->plan->plan;

	return plan_site_over(plan_sites(plan), plan->site_count,
			      address - placement->bias - plan->origin);
}

/* A stub's body has each instruction at its own offset. */
static void move_threads(const struct hold *hold, const struct placement *placement,
			 const struct installation *installation)
{
	for (guint i = 0; i < hold->threads->len; i++) {
		pid_t thread = g_array_index(hold->threads, pid_t, i);
		struct registers registers;
		uint64_t address =
			registers_read(thread, &registers) ? registers_instruction(&registers) : 0;
		const struct plan_site *site = site_over(placement, address);

		if (site)
			registers_jump(thread, installation_stubs(installation) + site->body +
						       address -
						       installation_site(installation, site));
	}
}

static bool patch(const struct hold *hold, const struct placement *placement,
		  const GArray *interrupted, GError **error)
{
	g_autofree struct patching *patching = g_new(struct patching, 1);
	struct installation *installation = &patching->outside.installation;
	g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
	struct thread_status status;

	thread_status_read(hold->thread, &status);
	outside_init(&patching->outside, placement, hold->memory);
	installation->admits = admits;
	patching->map = &hold->map;
	patching->interrupted = sites;
	patching->has_shadow_stack = status.has_shadow_stack;
	for (guint i = 0; i < interrupted->len; i++)
		g_hash_table_add(sites, (void *)site_over(placement,
							  g_array_index(interrupted, uint64_t, i)));
	if (!installation_write_stubs(installation))
		return fail_errno(error, "cannot write its stubs");
	move_threads(hold, placement, installation);
	return installation_patch(installation) ||
	       fail_errno(error, "cannot change the code of %s", placement->plan->module.name);
}

static bool check_no_other_recorder(const struct hold *hold, GError **error)
{
	for (guint i = 0; i < hold->map.shared->len; i++) {
		const struct code_mapping *mapping = memory_map_shared(&hold->map, i);
		g_autofree char *name = NULL;
		struct run_page page;

		if (!mapping->offset && strstr(mapping->path, RUN_FILE_MARK) &&
		    pread(hold->memory, &page, sizeof(page), (off_t)mapping->start) ==
			    sizeof(page) &&
		    (pid_t)page.recorder != getpid() && process_live_thread((pid_t)page.recorder))
			name = process_name((pid_t)page.recorder);
		if (!g_strcmp0(name, JUMPER_TITLE))
			return fail(error, "another hotorder is recording it");
	}
	return true;
}

static bool patch_newcomers(struct hold *hold, void *data, GError **error)
{
	struct jumper *jumper = data;
	g_autoptr(GArray) modules = newcomers_find(jumper, &hold->map, hold->thread);
	g_autoptr(GArray) interrupted = hold_find_interrupted(hold);
	bool done = !modules->len || (check_no_other_recorder(hold, error) &&
				      newcomers_check_private(modules, &hold->map, error) &&
				      map_regions(jumper, hold, modules, error));

	for (guint i = 0; done && i < modules->len; i++) {
		const struct newcomer *module = &g_array_index(modules, struct newcomer, i);

		done = patch(hold, jump_run_find(jumper->own_run, module->plan, module->bias),
			     interrupted, error);
	}
	if (!done)
		g_prefix_error(error, "cannot put jumps into process %d: ", hold->process);
	return done;
}

static void tell_ready(void *data)
{
	struct jumper *jumper = data;

	jumper->is_ready = true;
	jumper->job->tell_ready(true);
}

bool jumper_inject_at_exec(struct jumper *jumper, GError **error)
{
	return hold_process(
		&(struct hold_job){ jumper->request->process, tell_ready, patch_newcomers, jumper },
		error);
}

/* The modules are read while it still runs, unless its threads end too soon for that. */
bool jumper_inject(struct jumper *jumper, GError **error)
{
	const pid_t process = jumper->request->process;
	g_auto(MemoryMap) map = { 0 };
	const pid_t thread = memory_map_read_process(&map, process);
	g_autoptr(GArray) modules = newcomers_find(jumper, &map, thread);
	const bool is_sure = thread == process && map.total_mappings;

	if (!modules->len && (is_sure || jumper->is_ready))
		return true;
	/* Each stop begins its timeouts anew, so stops that kept their pace could put those off for
	 * ever. */
	jumper->next_stop_us = g_get_monotonic_time() + jumper->rest_us;
	jumper->rest_us = MAX(2 * jumper->rest_us, FIRST_REST_US);
	return hold_process(&(struct hold_job){ process, NULL, patch_newcomers, jumper }, error);
}
