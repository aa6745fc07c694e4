/* SPDX-License-Identifier: MIT */
/* What `info` prints. */
#pragma once

#include "profile/profile.h"

void output_info(const struct profile *profile);
