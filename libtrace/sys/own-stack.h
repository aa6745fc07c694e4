/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/*
 * Runs the rare work that a hook cannot do in place: one thread at a time,
 * with signals and cancellation held off, on a stack of our own, and with our
 * imports bound. No code of the program runs inside, so waiting for a turn
 * cannot deadlock. The caller is not sandboxed.
 */
int own_stack_run(void (*work)(void *), void *context);

/* The same, but returns -EBUSY instead of waiting. */
int own_stack_try(void (*work)(void *), void *context);
