/* SPDX-License-Identifier: MIT */
/* The files that a data directory derives from its profile. */
#pragma once

#include "store/directory.h"

results_writer results_write;

char *results_script_name(const struct module *module);
