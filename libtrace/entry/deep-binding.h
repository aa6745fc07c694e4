/* SPDX-License-Identifier: MIT */
/* Names the libraries that are still bound to libc's hooks: without start files, or under gprof. */
#pragma once

#include <link.h>

void deep_binding_check(const struct link_map *library);
void deep_binding_check_all(void);
