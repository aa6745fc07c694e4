/* SPDX-License-Identifier: MIT */
/*
 * Nothing tells a process that it has got a seccomp filter, and asking may be fatal.
 * So we look for signs beforehand, in a module's code and data.
 */
#pragma once

#include "sys/image.h"

/* The number of the call, close to the instruction that makes one. */
bool image_calls_seccomp(const struct image *image);

/* The statement with which a filter allows a call, as data or as code that stores it. */
bool image_holds_filter(const struct image *image);
