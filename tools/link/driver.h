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
	char **linker_environment; /* for asking the line's program which linker it is */
	bool reads_a_pipe; /* so it can run only once */
	bool takes_function_sections; /* it may generate code, and says nothing of that flag */
	bool records_options; /* in the code that it compiles */
};

typedef struct driver Driver;

/* False if the command has arguments in a pipe, which asking would use up. */
bool driver_can_ask(char *const *command);

/* Fails only if the command cannot be run. */
bool driver_ask(struct driver *driver, char *const *command, char *const *environment,
		GError **error);

/* The command, changed to run `stand_in`, a file with the base name of its linker. */
char **driver_command_with(const struct driver *driver, char *const *command, const char *stand_in,
			   bool add_function_sections);

/* The command, changed to pack relocations. */
char **driver_command_packing(const struct driver *driver, char *const *command);

void driver_clear(struct driver *driver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Driver, driver_clear)
