/* SPDX-License-Identifier: MIT */
/*
 * Carrying on a system call that an ignored signal has cut short.
 *
 * Such a signal, as SIGCHLD mostly is, wakes a thread only if it is traced. The
 * kernel then returns a short count from a transfer, and restarting a wait begins
 * its timeout anew. So the thread makes the call again for what is left, and at its
 * next stop gets its own arguments back, with the result of the whole.
 */
#pragma once

#include "process/tracee.h"

struct resumption {
	enum { RESUMPTION_NONE, RESUMPTION_SET, RESUMPTION_ENTERED } state;
	struct registers registers; /* the thread's own, unless the state is NONE */
	bool is_transfer;
	gint64 began_us; /* the thread's call is at least this old; 0 if we have not seen it */
	bool may_recur; /* until its next call, the thread must stop at each */
};

/* At the stop for a signal that will not be delivered. `memory` is the process's. */
void resumption_begin(struct resumption *resumption, pid_t thread, int memory);

/* First thing at each stop of the thread but that of an exec. */
void resumption_settle(struct resumption *resumption, pid_t thread, bool is_call_stop);

/* At the entry of each call. */
void resumption_note_entry(struct resumption *resumption);
