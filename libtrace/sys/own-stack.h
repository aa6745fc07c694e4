/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/*
 * Runs the rare work that a hook cannot do in place: one thread at a time,
 * with signals and cancellation held off, on a stack of our own, and with our
 * imports bound. No code of the program runs inside, so waiting for a turn
 * cannot deadlock. Under a doubted filter the work runs in place, and under the
 * program's own this must not be called.
 */
int own_stack_run(void (*work)(void *), void *context);
