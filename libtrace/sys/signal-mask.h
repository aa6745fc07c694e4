/* SPDX-License-Identifier: MIT */
/*
 * A fault with SIGBUS blocked is fatal, and threads often block every signal. So such
 * a mask is given to the kernel without SIGBUS, and read back with it.
 *
 * That must be told from a mask whose owner has left SIGBUS open, in new threads and
 * after siglongjmp or exec too. So the mask itself is marked: SIGSTKFLT, which Linux
 * never sends, is left open as well, while SIGSEGV and SIGPWR stay blocked.
 */
#pragma once

#include <signal.h>

#include "sys/base.h"

/* From the program's form to the kernel's, and back. Each returns whether that is a change. */
bool signal_mask_spare(sigset_t *mask);
bool signal_mask_restore(sigset_t *mask);

/* Applies one of those to this thread's mask. */
void signal_mask_convert_own(bool (*convert)(sigset_t *mask));

/* These stand in for sigprocmask and sigsuspend, and do their work through those. */
typedef int suspend_call(const sigset_t *mask);
typedef int mask_call(int how, const sigset_t *set, sigset_t *old);
int signal_mask_change(mask_call *call, int how, const sigset_t *set, sigset_t *old);
int signal_mask_suspend(suspend_call *call, const sigset_t *mask);
