/* SPDX-License-Identifier: MIT */
/* Whether more training is still paying. */
#pragma once

#include "fit/fitting.h"

struct learning {
	uint32_t kinds;
	bool is_bound; /* with no binary, each new function is taken to bring a window of its own */
	/* The windows that new work needs beyond the training's: now, and with half the kinds or 0.
	 */
	double extra_windows, with_half;
};

struct learning learning_of_profile(const struct profile *profile);
struct learning learning_of_fit(const struct fit *fit);
