/* SPDX-License-Identifier: MIT */
/* What `info` prints. */
#pragma once

#include "fit/learning.h"

void output_info(const struct profile *profile, const struct learning *learning);
