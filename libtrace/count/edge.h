/* SPDX-License-Identifier: MIT */
#pragma once

#include "count/call.h"
#include "record-format.h"

/*
 * Counts a call the long way: registers what is new, notes the interval, and
 * caches its counter for next time. It takes no lock and may be re-entered.
 */
void edge_count(const struct call *call);

uint64_t edge_calls_of(const struct function_cell *function);
