/* SPDX-License-Identifier: MIT */
/* Taking hold of every thread of a running process. */
#pragma once

#include "process/trace-loop.h"

/* Comes before any stop of the thread. Those that seized threads start go to on_clone instead. */
typedef void seize_handler(struct trace_loop *loop, struct traced_thread *thread);

bool seize_process(struct trace_loop *loop, pid_t process, seize_handler *on_seize, GError **error);
