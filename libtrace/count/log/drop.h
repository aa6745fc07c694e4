/* SPDX-License-Identifier: MIT */
#pragma once

#include "count/log/writer.h"

/*
 * Finds a chunk for a thread whose own is full, when the stream is at its limit.
 * That is its oldest but one, if it has enough of them to show how it ended; at
 * worst, it is the full one itself.
 */
uint32_t drop_oldest(struct log_writer *writer);
