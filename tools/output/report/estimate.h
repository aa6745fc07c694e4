/* SPDX-License-Identifier: MIT */
/* What `estimate` found, as a table or as JSON. */
#pragma once

#include "output/json-value.h"
#include "profile/profile.h"

struct estimated_module {
	const char *path;
	uint64_t rss_kib;
	uint64_t process_kib; /* of the largest process that has it */
	uint64_t order_kib, relocations_kib; /* what each would save; ABSENT if it cannot be told */
	bool is_go;
	bool is_shared; /* other processes have most of it in memory too */
};

struct estimate {
	char *const *command;
	GArray *modules; /* the main executable, then by what they would save */
	uint64_t rss_kib; /* of the largest process */
};

static inline uint64_t estimated_saving(const struct estimated_module *module)
{
	return count_or_zero(module->order_kib) + count_or_zero(module->relocations_kib);
}

void output_estimate_table(GString *out, const struct estimate *estimate);
json_object *estimate_json(const struct estimate *estimate);
