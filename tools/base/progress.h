/* SPDX-License-Identifier: MIT */
/* A line on the terminal that shows how far some long work has come. Short work shows nothing. */
#pragma once

#include <stdint.h>

void progress_begin(const char *label, uint64_t total);

/* These do nothing unless work has begun. */
void progress_advance(uint64_t amount);
void progress_end(void);
