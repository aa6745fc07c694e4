/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Under a seccomp filter any system call may be fatal, so from here on the
 * runtime makes none. This first gets all that counting could later ask for.
 */
void sandbox_enter(void);

/* The filter was refused after all. */
void sandbox_cancel(void);

/* no_new_privs is about to be set, after which a filter may come by a way that we do not see. */
void sandbox_expect(void);

/* As we are loaded: prepares for a filter that we came under, or would not see coming. */
void sandbox_foresee(void);
