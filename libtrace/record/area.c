/* SPDX-License-Identifier: MIT */
#include "record/area.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sys/process.h"
#include "sys/turn.h"

#define FIRST_VIEW_BYTES (64 << 10)
#define GROWTH_BITS 2
#define ADDRESS_SPACE_SHARE 16

static size_t view_size(const struct area *area, uint32_t view)
{
	uint64_t size = (uint64_t)area->first_view << view * GROWTH_BITS;

	return size < area->size ? (size_t)size : area->size;
}

static size_t fence_size(const struct area *area)
{
	return area->is_fenced ? (size_t)getpagesize() : 0;
}

static bool put_zeros(void *start, size_t size)
{
	return mmap(start, size, PROT_READ | PROT_WRITE,
		    MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

static bool add_view(struct area *area, char *start)
{
	size_t size = view_size(area, area->view_count);

	if (!start || (area->is_fenced && !put_zeros(start + size, fence_size(area))))
		return false;
	if (!process_is_sandboxed()) {
		madvise(start, size, MADV_DONTDUMP);
		madvise(start, size, MADV_RANDOM); /* there is nothing to read ahead but holes */
	}
	area->views[area->view_count] = start;
	store(&area->view_count, area->view_count + 1); /* pairs with the load in area_at */
	return true;
}

static void *map_file(int fd, uint64_t offset, size_t size)
{
	void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);

	return start == MAP_FAILED ? NULL : start;
}

int area_map(struct area *area, int fd, uint64_t offset, size_t size)
{
	size_t page = (size_t)getpagesize();
	uint32_t views = 1;

	area->skipped = (size_t)(offset % page);
	area->size = (area->skipped + size + page - 1) & -page;
	area->first_view = process_is_sandboxed() ? area->size : FIRST_VIEW_BYTES;
	offset -= area->skipped;
	if (!add_view(area, map_file(fd, offset, view_size(area, 0) + fence_size(area))))
		return -errno;
	while (view_size(area, views - 1) < area->size)
		views++;
	/* One to spare, for a fork that comes while another thread is using one. */
	while (views > 1 && area->seed_count < views) {
		area->seeds[area->seed_count] = map_file(fd, offset, page);
		if (!area->seeds[area->seed_count])
			return -errno;
		area->seed_count++;
	}
	return 0;
}

void area_unmap(struct area *area)
{
	for (uint32_t i = 0; i < area->view_count && !process_is_sandboxed(); i++)
		munmap(area->views[i], view_size(area, i) + fence_size(area));
	for (uint32_t i = 0; i < area->seed_count; i++)
		munmap(area->seeds[i], 1);
	*area = (struct area){ 0 };
}

size_t area_fit_address_space(size_t size)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_AS, &limit) || limit.rlim_cur / ADDRESS_SPACE_SHARE >= size)
		return size;
	return (size_t)(limit.rlim_cur / ADDRESS_SPACE_SHARE) & -(size_t)getpagesize();
}

/* The program may have lowered its limit since the start. */
static void *map_next_view(struct area *area)
{
	size_t size = view_size(area, area->view_count);

	if (!area->seed_count || area_fit_address_space(size) < size)
		return NULL;
	size += fence_size(area);
	if (load(&area->is_abandoned))
		return process_map(size);
	store(&area->seed_count, area->seed_count - 1);
	return process_grow(area->seeds[area->seed_count], size);
}

static NOINLINE bool grow(struct area *area, uint32_t view)
{
	struct turn turn;

	if (load(&area->shortage) || process_is_sandboxed())
		return false;
	turn = turn_take(&process.area_lock);
	errno = 0;
	while (area->view_count <= view && !area->shortage)
		if (!add_view(area, map_next_view(area)))
			store(&area->shortage,
			      errno == EPERM ? LOSS_SANDBOX : LOSS_ADDRESS_SPACE_LIMIT);
	turn_end(&turn);
	return view < load(&area->view_count);
}

void *area_at(struct area *area, uint64_t offset, uint64_t size)
{
	uint64_t end = area->skipped + offset + size;
	uint32_t view = 0;

	if (end > area->size)
		return NULL;
	while (end > view_size(area, view))
		view++;
	if (view >= load(&area->view_count) && !grow(area, view))
		return NULL;
	return area->views[view] + area->skipped + offset;
}

size_t area_offset_of(const struct area *area, const void *address)
{
	for (uint32_t i = load(&area->view_count); i--;)
		if ((uintptr_t)address - (uintptr_t)area->views[i] < view_size(area, i))
			return (size_t)((const char *)address - area->views[i]) - area->skipped;
	return SIZE_MAX;
}

/* A view that another thread is adding just now has its own fault later. */
bool area_abandon(struct area *area)
{
	bool replaced = true;

	store(&area->is_abandoned, true);
	for (uint32_t i = load(&area->view_count); i--;)
		replaced &= put_zeros(area->views[i], view_size(area, i));
	return replaced;
}
