/* SPDX-License-Identifier: MIT */
/* Core dumps. */
#pragma once

#include <sys/types.h>

/* The thread that took the signal, or 0 if the file is no core of this process. */
pid_t core_crashed_thread(const char *path, pid_t process);
