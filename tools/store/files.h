/* SPDX-License-Identifier: MIT */
/* The names of the files in a data directory. */
#pragma once

#define PROFILE_FILE "profile"
#define CALLS_FILE "calls.log"
#define SCRIPT_SUFFIX ".ld"
#define SNAPSHOT_SUFFIX ".snapshot"
#define TOTAL_FILE "total"
#define STRATEGY_FILE "strategy"
