/* SPDX-License-Identifier: MIT */
/* Which functions of a release no order could have parted. */
#pragma once

#include "fit/model.h"

/*
 * Sets `joins_previous` in the release functions, also where there is no link map. It
 * clears it where the user's own code was not compiled for ordering, and so was
 * never moved: any link would be the best order of that.
 */
void indivisible_mark(const struct fit *fit);

/* Whether the link has visibly changed the order of the code that ran. */
bool inputs_were_rearranged(const struct fit *fit);
