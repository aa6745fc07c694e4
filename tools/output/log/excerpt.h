/* SPDX-License-Identifier: MIT */
#pragma once

#include "base/file.h"

/* The nested part of calls.log: a directory's logs in the classic form, cut if over this size. */
void output_log_excerpt(GString *out, const struct folder *directory, size_t bytes);
