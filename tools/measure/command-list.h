/* SPDX-License-Identifier: MIT */
/* A file of commands, one on each line. */
#pragma once

#include "base/error.h"

/* Of vectors of arguments; at least one. Words are split as a shell would, and not expanded. */
GPtrArray *command_list_read(const char *path, GError **error);
