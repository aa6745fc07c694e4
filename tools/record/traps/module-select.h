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

struct catalog;

struct catalog *catalog_new(const struct selection *selection);
void catalog_free(struct catalog *catalog);

/* The sites of a mapped file, for the caller to release, or NULL if it has none. */
struct sites *catalog_find(struct catalog *catalog, const struct code_mapping *mapping,
			   pid_t thread, bool is_executable);

/* Whether any module has had functions to trap. */
bool catalog_has_found_any(const struct catalog *catalog);

/* Notes something that is not recorded. */
void catalog_skip(struct catalog *catalog, const char *name, const char *reason);

/* Adds a line for each reason, and for each glob that matched nothing. */
void catalog_describe(const struct catalog *catalog, GPtrArray *lines);
