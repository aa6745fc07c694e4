/* SPDX-License-Identifier: MIT */
/* Which modules are recorded, and why the others are not. */
#pragma once

#include "record/release/watched-module.h"

#define PRIVILEGED_REASON "setuid, setgid or with capabilities"

struct module_select;

struct module_select *module_select_new(const struct selection *selection,
					const struct watch_method *method);
void module_select_free(struct module_select *selector);

/* The module of a mapped file, for the caller to release, or NULL if there is nothing to do in it.
 */
struct watched_module *module_select_find(struct module_select *selector,
					  const struct code_mapping *mapping, pid_t thread,
					  bool is_executable);

/* Whether the selection takes an executable at this path. */
bool module_select_takes(struct module_select *selector, const char *path);

/* Whether any module has had functions to watch. */
bool module_select_has_found_any(const struct module_select *selector);

/* Notes a module or a process that is not recorded. */
void module_select_skip(struct module_select *selector, const char *name, const char *reason);

/* Adds a line for each reason, and for each glob that matched nothing. */
void module_select_describe(const struct module_select *selector, GPtrArray *warnings,
			    GPtrArray *notes);
