/* SPDX-License-Identifier: MIT */
/* How the other build, a program or a library, takes its place in a command. */
#pragma once

#include "measure/timing.h"

bool baseline_is_library(const char *path);

/* Fails if it would be given arguments that were meant for another program. It may be NULL. */
bool baseline_check(const char *baseline, const GPtrArray *commands, GError **error);

bool baseline_apply(struct invocation *invocation, const char *baseline, GError **error);
