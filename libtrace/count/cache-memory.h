/* SPDX-License-Identifier: MIT */
/* Memory for call caches, which the kernel wipes in a fork. */
#pragma once

#include "count/call-cache.h"

/* A zeroed cache with at least that many slots, or NULL. */
struct call_cache *cache_memory_take(uint32_t slots);

/* Maps some for the threads that a sandbox will not let us map any for. */
void cache_memory_keep_spare(uint32_t count);
