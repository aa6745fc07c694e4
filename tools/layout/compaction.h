/* SPDX-License-Identifier: MIT */
/* What ordering would leave of some code, when only the pages that ran are known. */
#pragma once

#include <stdint.h>

/* Both bitsets are of its pages: those that ran, and those in which a function begins. */
uint64_t compaction_pages(const uint64_t *executed, const uint64_t *entered, uint64_t pages);
