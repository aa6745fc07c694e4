/* SPDX-License-Identifier: MIT */
/* What a profile lacks, in words. */
#pragma once

#include "profile/profile.h"

char *loss_describe(const struct loss *loss);
void warn_of_losses(const struct profile *profile);
