/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/image.h"

/* libc's own syscall(), usable before imports_bind(). */
long imports_syscall(long number, long a, long b, long c, long d);

/* The definition that the program would have reached without our wrapper. */
void *imports_next(const char *name);

/* Changes the protection of what the loader made read-only after relocating it. */
int imports_protect(const struct image *image, int protection);

/* The caller of these two is inside own_stack_run(). */
int imports_bind(void);
int imports_isolate_urcu(void (*work)(void *), void *context, void *(*allocate)(size_t size));
