/* SPDX-License-Identifier: MIT */
/* The last step of fitting: the best guess where the release leaves no trace of a function. */
#pragma once

#include "fit/walk.h"

/* Decides on the recorded functions that the replay has not come to, and chooses the spares. */
void guess_the_rest(struct walk *walk);
