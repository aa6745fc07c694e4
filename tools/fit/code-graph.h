/* SPDX-License-Identifier: MIT */
/* What leads to what in a release, for the guessing of likely code. */
#pragma once

#include "elf/release.h"
#include "layout/likely.h"

void code_graph_of_release(struct code_graph *graph, const struct release *release);
