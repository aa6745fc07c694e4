/* SPDX-License-Identifier: MIT */
#include "layout/hot-range.h"

/* So a stretch that is one quarter cold is worth nothing. */
#define COLD_PENALTY 3

static double mean_hot_size(const struct heated_code *code, size_t count)
{
	double bytes = 0, functions = 0;

	for (size_t i = 0; i < count; i++) {
		if (code[i].heat == HEAT_HOT) {
			bytes += (double)code[i].size;
			functions++;
		}
	}
	return functions ? MAX(bytes / functions, 1) : 1;
}

struct hot_range hot_range_find(const struct heated_code *code, size_t count)
{
	double mean = mean_hot_size(code, count), score = 0, best_score = 0;
	struct hot_range best = { 0, 0 };
	size_t first = 0;

	for (size_t i = 0; i < count; i++) {
		if (code[i].heat == HEAT_COLD)
			score -= COLD_PENALTY * MAX((double)code[i].size / mean, 1);
		if (code[i].heat != HEAT_HOT)
			continue;
		if (score <= 0) {
			score = 0;
			first = i;
		}
		if (++score > best_score) {
			best_score = score;
			best = (struct hot_range){ first, i + 1 };
		}
	}
	return best;
}
