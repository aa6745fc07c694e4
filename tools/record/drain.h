/* SPDX-License-Identifier: MIT */
/* What `record` does while it waits, so that a long job does not fill the disk. */
#pragma once

#include "process/child.h"

void drain_until_exit(struct child *child, const char *directory);
