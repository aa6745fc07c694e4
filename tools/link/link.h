/* SPDX-License-Identifier: MIT */
/* `hotorder link`: runs a link command so that its output is ordered, and otherwise the same. */
#pragma once

#include "layout/strategy.h"

struct link_request {
	char *const *command;
	const char *input;
	char *const *only; /* globs for the output's name, or NULL */
	const struct strategy *strategy;
	bool strict, quiet, packs_relocations;
};

/* Returns the command's exit status. */
int link_run(const struct link_request *request, GError **error);

/* Leaves no list, and says why, if the build must do without one. */
void link_write_block_list(const struct link_request *request, const char *path);

/* Whether we were started under this name by a compiler driver, in place of its linker. */
bool link_is_stand_in(const char *name);
_Noreturn void link_stand_in(char *const *arguments);
