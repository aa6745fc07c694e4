/* SPDX-License-Identifier: MIT */
/*
 * The seccomp filter that a process starts under. A filter cannot be read, and
 * may answer any system call with death, so it is doubted until it has been tried.
 */
#pragma once

#include "sys/base.h"

/* Comes before our first system call. Only the first call has an effect. */
void seccomp_inspect(void);

/* As the run starts, which in a plugin may be after a filter that we did not see coming. */
void seccomp_inspect_again(void);

/* The caller of these is inside own_stack_run(). The first ends the doubt, if it safely can. */
void seccomp_try_inherited(void);

/* Whether no filter has come since the start. Under one that has, asking may be fatal. */
bool seccomp_is_unchanged(void);

/* As the process's own /proc has it, or 0. A sandbox cannot call getpid. */
uint32_t seccomp_read_pid(void);
