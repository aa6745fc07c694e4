/* SPDX-License-Identifier: MIT */
/* Why the kernel would not let us trace a process. It gives one error for all causes. */
#pragma once

#include "process/process-info.h"

struct refusal {
	struct thread_status status;
	uid_t our_user;
	bool is_kernel_thread;
	bool may_read; /* its memory map, which all but Yama guard as they do tracing */
	uint64_t yama_scope;
	int cause; /* errno */
};

char *refusal_describe(const struct refusal *refusal);

/* Finds the facts, and sets the error. */
void refusal_explain(pid_t thread, int cause, GError **error);
