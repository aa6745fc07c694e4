/* SPDX-License-Identifier: MIT */
#pragma once

/* The path that the loader loaded us by, whatever we have since called ourselves. */
const char *own_path(void);
