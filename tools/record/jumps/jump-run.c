/* SPDX-License-Identifier: MIT */
#include "record/jumps/jump-run.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/extent.h"
#include "base/file.h"
#include "base/text.h"

struct jump_run *jump_run_new(struct run_counts *counts, uint64_t interval_ms)
{
	struct jump_run *run = g_new(struct jump_run, 1);
	gint64 now = g_get_monotonic_time();

	*run = (struct jump_run){ .counts = counts,
				  .placements = g_array_new(false, false, sizeof(struct placement)),
				  .start_us = now,
				  .due_us = now + (gint64)interval_ms * 1000,
				  .file = -1,
				  .first_file = -1 };
	return run;
}

static void close_file(struct jump_run *run)
{
	if (run->page)
		munmap(run->page, PLAN_PAGE);
	if (run->file != run->first_file)
		close(run->file);
}

struct run_counts *jump_run_free(struct jump_run *run)
{
	struct run_counts *counts = run->counts;

	for (guint i = 0; i < run->placements->len; i++)
		munmap(jump_run_placement(run, i)->data,
		       jump_run_placement(run, i)->plan->data.bytes);
	g_array_unref(run->placements);
	close_file(run);
	descriptor_close(run->first_file);
	g_free(run);
	return counts;
}

/* The space is taken now, since a write to a hole in a full file system would kill the program. */
static void *add_pages(struct jump_run *run, uint32_t bytes, GError **error)
{
	const off_t offset = (off_t)run->pages * PLAN_PAGE;
	void *start = MAP_FAILED;

	errno = posix_fallocate(run->file, offset, bytes);
	if (!errno)
		start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, run->file, offset);
	if (start == MAP_FAILED) {
		error_set_errno(error, "no memory for its marks");
		return NULL;
	}
	run->pages += bytes / PLAN_PAGE;
	return start;
}

bool jump_run_add_file(struct jump_run *run, int file, GError **error)
{
	uint32_t ticket = run->page ? g_atomic_int_get(&run->page->ticket) : 0;

	close_file(run);
	run->file = file;
	run->first_file = run->first_file < 0 ? file : run->first_file;
	run->pages = 0;
	run->page = add_pages(run, PLAN_PAGE, error);
	if (run->page)
		*run->page = (struct run_page){ .ticket = ticket, .recorder = (uint32_t)getpid() };
	return run->page;
}

struct placement *jump_run_find(const struct jump_run *run, const struct jump_plan *plan,
				uint64_t bias)
{
	for (guint i = 0; i < run->placements->len; i++)
		if (jump_run_placement(run, i)->plan == plan &&
		    jump_run_placement(run, i)->bias == bias)
			return jump_run_placement(run, i);
	return NULL;
}

struct placement *jump_run_place(struct jump_run *run, struct jump_plan *plan, uint64_t bias,
				 bool is_executable, GError **error)
{
	struct placement new = { .plan = plan, .bias = bias, .data_page = run->pages };
	struct placement *old = jump_run_find(run, plan, bias);

	if (old)
		return old;
	new.data = add_pages(run, plan->data.bytes, error);
	if (!new.data)
		return NULL;
	new.counts = run_counts_module(run->counts, &plan->module, is_executable);
	g_array_append_val(run->placements, new);
	return jump_run_placement(run, run->placements->len - 1);
}

bool jump_run_is_live(const struct jump_run *run)
{
	struct flock lock = { .l_type = F_WRLCK };

	if (!mappers_keep_locks(run->first_file))
		return mappers_find(run->first_file, run->origin) != MAPPERS_NONE;
	return !fcntl(run->first_file, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

/* The latest module first, since it may lie where another did. */
struct watched_function jump_run_caller(const struct jump_run *run, uint64_t address, uint64_t mask,
					const struct placement **placement)
{
	for (guint i = address ? run->placements->len : 0; i--;) {
		const struct placement *each = jump_run_placement(run, i);
		uint32_t entry =
			watched_module_caller(&each->plan->module, (address - each->bias) & mask);

		if (entry == NONE)
			continue;
		if (placement)
			*placement = each;
		return (struct watched_function){ each->counts, entry };
	}
	return (struct watched_function){ 0 };
}

struct mark_found {
	uint32_t ticket, site;
	const struct placement *placement;
};

static void find_marks(const struct placement *placement, GArray *found)
{
	const uint32_t *tickets = (const uint32_t *)placement_cells(placement, PART_TICKETS);
	uint64_t *words = (uint64_t *)placement_cells(placement, PART_MARKS);
	const uint32_t count = placement->plan->entries->len;

	for (uint32_t first = 0; first < count; first += sizeof(*words), words++) {
		uint64_t marks = __atomic_load_n(words, __ATOMIC_RELAXED) ?
					 __atomic_exchange_n(words, 0, __ATOMIC_ACQUIRE) :
					 0;

		for (uint32_t site = first; marks && site < count; site++, marks >>= 8)
			if (marks & 0xff)
				g_array_append_vals(
					found,
					(&(struct mark_found){ tickets[site], site, placement }),
					1);
	}
}

static int compare_tickets(const void *a, const void *b)
{
	return COMPARE(((const struct mark_found *)a)->ticket,
		       ((const struct mark_found *)b)->ticket);
}

void jump_run_take_marks(struct jump_run *run)
{
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct mark_found));

	for (guint i = 0; i < run->placements->len; i++)
		find_marks(jump_run_placement(run, i), found);
	g_array_sort(found, compare_tickets);
	for (guint i = 0; i < found->len; i++) {
		const struct mark_found *mark = &g_array_index(found, struct mark_found, i);
		const struct placement *placement = mark->placement;
		uint64_t from = placement_cells(placement, PART_CALLERS)[mark->site].key;

		run_counts_note_caller(run->counts, jump_run_caller(run, from, UINT64_MAX, NULL));
		run_counts_note_entry(
			run->counts,
			(struct watched_function){ placement->counts,
						   jump_plan_entry(placement->plan, mark->site) });
	}
}
