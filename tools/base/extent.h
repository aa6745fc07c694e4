/* SPDX-License-Identifier: MIT */
/* Stretches of machine code, and the sizes that they are measured by. */
#pragma once

#include <stdint.h>

#define PAGE_BYTES UINT64_C(4096)
#define WINDOW_BYTES UINT64_C(65536) /* what Linux maps around a fault */
#define USUAL_ALIGNMENT 16

#define NONE UINT32_MAX

/* The code of one function. */
struct extent {
	uint32_t unit; /* NONE for what every run executes, such as the PLT */
	uint64_t address, size;
};

static inline uint64_t round_up(uint64_t value, uint64_t alignment)
{
	return (value + alignment - 1) / alignment * alignment;
}
