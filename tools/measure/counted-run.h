/* SPDX-License-Identifier: MIT */
/* Runs a command under ptrace, and looks at its memory and its descendants'. */
#pragma once

#include "measure/breakdown.h"
#include "measure/page-count.h"
#include "measure/timing.h"

/*
 * Returns the exit status, as a shell would report it, or -1. With `quiet`, the
 * command's output is discarded. Processes that outlive it are let go. Without
 * `count`, they are stopped only as they end, and their code is mapped as usual.
 */
int counted_run(const struct invocation *invocation, bool quiet, struct page_count *count,
		struct breakdown *breakdown, GError **error);
