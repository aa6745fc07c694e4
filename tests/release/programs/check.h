/* SPDX-License-Identifier: MIT */
/* What the programs that are recorded as they are share. */
#pragma once

#include "../../hazards/common.h"

#define CHECK(condition)                                                                \
	do {                                                                            \
		if (!(condition)) {                                                     \
			fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
			_exit(1);                                                       \
		}                                                                       \
	} while (0)

/* Waits for a child, which must succeed. */
static inline void check_child(pid_t child)
{
	int status;

	CHECK(waitpid(child, &status, 0) == child && !status);
}
