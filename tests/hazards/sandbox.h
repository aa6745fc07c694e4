/* SPDX-License-Identifier: MIT */
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>

#include "common.h"

enum policy { KILL, ALLOW_ONLY };

static long (*install_call)(long number, ...) = syscall;

/* Kills the process for either of two system calls, or for any other. */
#define FILTER(policy, first, second)                                                              \
	{                                                                                          \
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),             \
			BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, first, 2, 0),                          \
			BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, second, 1, 0),                         \
			BPF_STMT(BPF_RET | BPF_K,                                                  \
				 (policy) == KILL ? SECCOMP_RET_ALLOW : SECCOMP_RET_KILL_PROCESS), \
			BPF_STMT(BPF_RET | BPF_K,                                                  \
				 (policy) == KILL ? SECCOMP_RET_KILL_PROCESS : SECCOMP_RET_ALLOW), \
	}

UNTRACED static inline int filter_calls(enum policy policy, unsigned int first, unsigned int second)
{
	struct sock_filter code[] = FILTER(policy, first, second);
	struct sock_fprog program = { sizeof(code) / sizeof(*code), code };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       install_call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program);
}
