/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/image.h"

/* Puts the path of a module's file in a zeroed buffer: an absolute one, unless a sandbox hinders.
 */
void image_find_path(const struct image *image, char *path, size_t size);
