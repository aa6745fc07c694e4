/* SPDX-License-Identifier: MIT */
/* What a compiler driver says that it would run, and how to make it run us as its linker. */
#pragma once

#include "link/line.h"

enum driver_kind {
	DRIVER_UNKNOWN,
	DRIVER_GCC,
	DRIVER_CLANG,
	DRIVER_NONE /* the command is the linker */
};

struct driver {
	enum driver_kind kind;
	bool links;
	struct linker_line line; /* if it links; most objects are left out */
	bool chooses_function_sections; /* either way */
};

typedef struct driver Driver;

/* Whether the command reads nothing that is gone once it has been read. */
bool driver_can_repeat(char *const *command);

/* Fails only if the command cannot be run. */
bool driver_ask(struct driver *driver, char *const *command, char *const *environment,
		GError **error);

/* The command, changed to run `stand_in`, a file with the base name of its linker. */
char **driver_command_with(const struct driver *driver, char *const *command, const char *stand_in,
			   bool add_function_sections);

void driver_clear(struct driver *driver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Driver, driver_clear)
