/* SPDX-License-Identifier: MIT */
/*
 * Each thread has a numbered set of counters to itself, so that counting
 * needs no atomic instruction. A thread without one is still counted exactly,
 * on the edges' shared counts.
 */
#pragma once

#include <sys/types.h>

#include "count/call-cache.h"

/* Returns this thread's call cache, with a set, or NULL if it cannot have one. */
struct call_cache *thread_counters_acquire(void);

/* Returns the thread's cache, which is a larger one if that was full. */
struct call_cache *thread_counters_make_room(struct call_cache *cache);

/* What the kernel does in a fork, for a process that could not ask for that. */
void thread_counters_wipe(void);

/* For a thread whose TLS another task is about to share. */
void thread_counters_renounce(void);

uint32_t thread_counters_sets_used(void);
void thread_counters_disable_caches(void);

void thread_counters_mark_exiting(pid_t pid);
bool thread_counters_have_running_process(pid_t pid);
