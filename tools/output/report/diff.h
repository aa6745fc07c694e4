/* SPDX-License-Identifier: MIT */
/* What `diff` prints. */
#pragma once

#include "fit/difference.h"

void output_diff_table(const struct difference *difference);
void output_diff_json(const struct difference *difference);
