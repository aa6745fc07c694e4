/* SPDX-License-Identifier: MIT */
#pragma once

/* Returns 0, or -1 if there is no step with that name. */
int steps_apply(const char *name, long *number);

/* Unrolled, so that the example has what real programs do: large code that a run does not need. */
#define MIX_1(bits, n) ((bits) = ((bits) ^ (bits) >> 13) * (0x9e3779b1UL + 2UL * (n)) + (n))
#define MIX_2(bits, n) (MIX_1(bits, 2 * (n)), MIX_1(bits, 2 * (n) + 1))
#define MIX_4(bits, n) (MIX_2(bits, 2 * (n)), MIX_2(bits, 2 * (n) + 1))
#define MIX_16(bits, n)                                                            \
	(MIX_4(bits, 4 * (n)), MIX_4(bits, 4 * (n) + 1), MIX_4(bits, 4 * (n) + 2), \
	 MIX_4(bits, 4 * (n) + 3))
#define MIX_64(bits, n)                                                               \
	(MIX_16(bits, 4 * (n)), MIX_16(bits, 4 * (n) + 1), MIX_16(bits, 4 * (n) + 2), \
	 MIX_16(bits, 4 * (n) + 3))
#define MIX(bits) (MIX_64(bits, 0), MIX_64(bits, 1), MIX_64(bits, 2), MIX_64(bits, 3))
