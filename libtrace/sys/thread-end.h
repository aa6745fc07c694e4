/* SPDX-License-Identifier: MIT */
/* Calls a function as a thread ends. A hook may ask for that, since it allocates nothing. */
#pragma once

#include "sys/base.h"

/* The caller is inside own_stack_run(). */
void thread_end_prepare(void);

bool thread_end_can_be_watched(void);

/* For the calling thread, which has one handler at most. */
void thread_end_watch(void (*handler)(void));
