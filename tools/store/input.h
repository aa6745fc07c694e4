/* SPDX-License-Identifier: MIT */
/* Reading an INPUT: a data directory or a profile file. */
#pragma once

#include "output/report/losses.h"
#include "store/directory.h"

const char *input_default(void);

/* A data directory is first brought up to date. */
struct profile *input_read_one(const char *path, struct symbol_sources *sources, GError **error);

/* Warns of what is lost, and fails if there is no function. */
bool input_check_functions(const struct profile *profile, GError **error);
