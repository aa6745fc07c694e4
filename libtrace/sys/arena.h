/* SPDX-License-Identifier: MIT */
/* Small pieces of private memory that last as long as the process. Lock-free and re-entrant. */
#pragma once

#include "sys/base.h"

/* Zeroed, or NULL. */
void *arena_allocate(size_t size);

/* Has this much ready, for a process that will not be able to map any. */
void arena_reserve(size_t size);
