/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/image.h"

/* Whether a module's code looks as if it sets a seccomp filter by its own system call. */
bool image_sets_filter(const struct image *image);
