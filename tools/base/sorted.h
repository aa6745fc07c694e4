/* SPDX-License-Identifier: MIT */
/* The binary search for a place in a sorted array. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* How many elements are before the key. All of those must come first. */
static inline guint sorted_count_before(const GArray *array, size_t element_size, uint64_t key,
					bool (*is_before)(const void *element, uint64_t key))
{
	guint low = 0, span = array->len;

	/* Written so that the choice needs no branch, which would be mispredicted half the time. */
	for (; span > 1; span -= span / 2)
		low += is_before(array->data + (low + span / 2 - 1) * element_size, key) ?
			       span / 2 :
			       0;
	return low + (span && is_before(array->data + low * element_size, key));
}

static inline bool starts_at_or_below(const void *element, uint64_t address)
{
	return *(const uint64_t *)element <= address;
}

/* For elements that begin with their address: how many have this one, or a lower one. */
#define COUNT_UP_TO(array, type, address) \
	sorted_count_before(array, sizeof(type), address, starts_at_or_below)
