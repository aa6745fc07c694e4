/* SPDX-License-Identifier: MIT */
/* The files that carry an order to a linker. */
#pragma once

#include "profile/profile.h"

struct order {
	const char *module;
	const char *strategy;
	GPtrArray *functions;
};

void output_ld(GString *out, const struct order *order);
void output_msvc(GString *out, const struct order *order);
