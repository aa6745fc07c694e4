/* SPDX-License-Identifier: MIT */
/* What a command's file tells of whether it can be recorded. */
#pragma once

#include "base/error.h"

struct program {
	bool is_elf;
	bool is_static;
	bool is_privileged; /* setuid, setgid or with file capabilities, so that preloads are
			       ignored */
	bool is_foreign; /* of another word size than the runtime */
	bool has_glibc_loader;
	bool has_symbols;
	bool is_instrumented;
};

struct program program_inspect(const char *path);
bool program_is_privileged(const char *path);
bool program_check_plugin(const char *path, GError **error);
