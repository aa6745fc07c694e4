/* SPDX-License-Identifier: MIT */
/* The names that a program gives its threads, for the heads of their chunks. */
#pragma once

#include <pthread.h>

#include "stream-format.h"

/* The thread is alive, and need not be the caller. This makes no system call. */
void thread_name_note(pthread_t thread, const char *name);

/* For a chunk that has just become the calling thread's. */
void thread_name_copy(struct chunk *chunk);
