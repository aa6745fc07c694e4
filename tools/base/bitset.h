/* SPDX-License-Identifier: MIT */
/* Sets of small numbers, as arrays of words. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

static inline size_t bitset_words(size_t bits)
{
	return (bits + 63) / 64;
}

static inline uint64_t *bitset_new(size_t bits)
{
	return g_new0(uint64_t, bitset_words(bits) + 1);
}

static inline void bitset_add(uint64_t *set, size_t bit)
{
	set[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline void bitset_remove(uint64_t *set, size_t bit)
{
	set[bit / 64] &= ~(UINT64_C(1) << bit % 64);
}

static inline bool bitset_has(const uint64_t *set, size_t bit)
{
	return set[bit / 64] >> bit % 64 & 1;
}

/* The first bit from `from` on that has this value, or `bits`. */
static inline size_t bitset_next(const uint64_t *set, size_t bits, size_t from, bool value)
{
	while (from < bits) {
		uint64_t word = (value ? set[from / 64] : ~set[from / 64]) >> from % 64;

		if (word)
			return MIN(from + (size_t)__builtin_ctzll(word), bits);
		from = (from / 64 + 1) * 64;
	}
	return bits;
}

#define bitset_for_each(bit, set, bits)                                    \
	for (size_t bit = bitset_next(set, bits, 0, true); (bit) < (bits); \
	     (bit) = bitset_next(set, bits, (bit) + 1, true))
