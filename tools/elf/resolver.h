/* SPDX-License-Identifier: MIT */
/* Names the functions at the addresses of one build of a module. Each is a numbered_name. */
#pragma once

#include "base/symbol.h"
#include "elf/search.h"
#include "elf/symbols.h"

struct resolver;

/* Fails if no file of this build is left. */
struct resolver *resolver_open(const struct build *build, struct symbol_sources *sources,
			       enum search_effort effort, GError **error);
void resolver_free(struct resolver *resolver);

/* The files of the build, the module first, and its full symbol table or NULL. */
const GPtrArray *resolver_files(const struct resolver *resolver);
const struct symbol_table *resolver_symbols(const struct resolver *resolver);

/* Why an address in the module may have no name. */
char *resolver_explain_gap(const struct resolver *resolver);

/* False if the answers so far lack DWARF that is there, but could not be read. */
bool resolver_has_read_all(const struct resolver *resolver);

/* The function that a pointer names, which may be through a PLT stub. NULL if none is known. */
const struct function_name *resolver_function(struct resolver *resolver, uint64_t address);

/* Stands in for a name that has been stripped: the address, with the build's ID for a file. */
const struct function_name *resolver_stand_in(struct resolver *resolver, const char *id,
					      uint64_t address, uint64_t size);

/* The address, if the name is such a one, or else 0. */
uint64_t stand_in_address(const struct function_name *name);

/*
 * Adds the functions whose code is at an address: inlined ones from the inside
 * out, and last the one that holds them. Adds nothing if that one is unknown.
 */
void resolver_frames(struct resolver *resolver, uint64_t address, GPtrArray *frames);
