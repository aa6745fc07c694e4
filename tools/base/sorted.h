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
	guint low = 0, high = array->len;

	while (low < high) {
		guint middle = low + (high - low) / 2;

		if (is_before(array->data + middle * element_size, key))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static inline bool starts_at_or_below(const void *element, uint64_t address)
{
	return *(const uint64_t *)element <= address;
}

/* For elements that begin with their address: how many have this one, or a lower one. */
#define COUNT_UP_TO(array, type, address) \
	sorted_count_before(array, sizeof(type), address, starts_at_or_below)
