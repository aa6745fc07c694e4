/* SPDX-License-Identifier: MIT */
/*
 * A part of a run's file, mapped only as far as it is in use: mlockall and an
 * address space limit charge the program for all that is mapped.
 *
 * It is seen through views that all start at its beginning, each four times as
 * long as the one before. None ever moves, and a range is always reached through the
 * shortest that holds it. A view grows from a one-page mapping of the file that was made
 * at the start, so it needs no descriptor, path or privilege.
 *
 * Every offset that was read from the file must pass through area_at().
 */
#pragma once

#include "record-format.h"
#include "sys/base.h"

#define AREA_MAX_VIEWS 12

struct area {
	size_t size, first_view; /* of the mappings, in bytes */
	size_t skipped; /* from the page where they start to the area */
	bool is_fenced; /* each view is followed by a private page of zeros */
	bool is_abandoned;
	uint32_t view_count, seed_count;
	enum record_loss shortage; /* why it has stopped growing */
	char *views[AREA_MAX_VIEWS];
	void *seeds[AREA_MAX_VIEWS];
};

/* The caller of these two is inside own_stack_run(). A sandbox maps all of it at once. */
int area_map(struct area *area, int fd, uint64_t offset, size_t size);
void area_unmap(struct area *area);

/* NULL if the range is outside, or cannot be mapped. It makes only bare system calls. */
void *area_at(struct area *area, uint64_t offset, uint64_t size);

/* SIZE_MAX for an address that is in no view. */
size_t area_offset_of(const struct area *area, const void *address);

/* Puts private zeros where the file was. It is safe in a signal handler. */
bool area_abandon(struct area *area);

/* The most of `size` that is our share of the address space limit. */
size_t area_fit_address_space(size_t size);
