/* SPDX-License-Identifier: MIT */
/* Which modules get traps, where, and why the others get none. */
#pragma once

#include "elf/sites.h"
#include "process/process-info.h"

struct selection {
	char **modules; /* globs; NULL takes every executable */
	bool blocks;
	struct symbol_sources *sources;
};

struct module_select;

struct module_select *module_select_new(const struct selection *selection);
void module_select_free(struct module_select *selector);

/* The sites of a mapped file, for the caller to release, or NULL if it has none. */
struct sites *module_select_find(struct module_select *selector, const struct code_mapping *mapping,
				 pid_t thread, bool is_executable);

/* Whether any module has had functions to trap. */
bool module_select_has_found_any(const struct module_select *selector);

/* Notes something that is not recorded. */
void module_select_skip(struct module_select *selector, const char *name, const char *reason);

/* Adds a line for each reason, and for each glob that matched nothing. */
void module_select_describe(const struct module_select *selector, GPtrArray *lines);
