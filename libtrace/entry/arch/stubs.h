/* SPDX-License-Identifier: MIT */
/* What the assembly stubs and their C side share. stubs.c checks these offsets. */
#pragma once

#define THREAD_CACHE 0
#define CALL_CACHE_MASK 0
#define CALL_CACHE_SLOTS 80
#define COUNTER_KEY 0
#define COUNTER_CALLER 8
#define COUNTER_DEADLINE 16
#define COUNTER_CALLS 24
#define TIME_SECONDS 0
#define TIME_NANOSECONDS 8
#define STUB_KEY_FACTOR 0x5bd1e998
#define STUB_WANTS_LEAVES 0x78

#ifdef __ASSEMBLER__
#include "assembly.h"
#else
#include <stdint.h>

/* These clobber only the general registers that any C function may. */
void stub_enter(const uintptr_t *return_addresses);
void stub_leave(const uintptr_t *return_addresses);
void stub_enter_id(uintptr_t id, void *data, void *frame, void *arguments);
void stub_leave_id(uintptr_t id, void *data, void *frame, void *result);
void stub_tailcall_id(uintptr_t id, void *data, void *frame);
#endif
