/* SPDX-License-Identifier: MIT */
/* Runs a command under ptrace, and counts the pages of its code and its descendants'. */
#pragma once

#include "measure/page-count.h"

/*
 * Returns the exit status, as a shell would report it, or -1. With `quiet`, the
 * command's output is discarded. Processes that outlive it are let go.
 */
int counted_run(char *const arguments[], bool quiet, struct page_count *count, GError **error);
