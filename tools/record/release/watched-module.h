/* SPDX-License-Identifier: MIT */
/* One build of a module, read so that its functions can be watched. Addresses are those of the
 * link. */
#pragma once

#include "elf/resolver.h"
#include "elf/survey.h"
#include "process/process-info.h"
#include "profile/profile.h"

/* What the user has asked to have recorded. */
struct selection {
	char **modules; /* globs; NULL takes every executable, and the program's own libraries */
	const char
		*build_id; /* takes only the files of this build, whatever their names; or NULL */
	char **skipped; /* globs of the functions to leave alone, or NULL */
	bool blocks, calls;
	bool is_running; /* the process is, so its code may have been interrupted anywhere */
	struct symbol_sources *sources;
};

/*
 * The first member of the recorder's own struct, which begins as zeros. It is counted
 * atomically, and does not change once it is shared, but for its names.
 */
struct watched_module {
	const struct watch_method *method;
	char *name;
	struct build build;
	uint64_t inode, entry_point, first_address;
	uint64_t code_offset, code_address, code_bytes; /* of its last executable segment */

	/* These are NULL unless it has functions that are watched. */
	struct resolver *resolver;
	GArray *entries;
	GArray *leads; /* to the entries that are left */
	const struct function_name **names; /* by entry, as far as they have been asked for */
};

/* Jumps or traps. */
struct watch_method {
	size_t module_size;
	/* Finds the places for them, and leaves the entries that have none. */
	bool (*prepare)(struct watched_module *module, const struct survey *survey,
			const struct selection *selection, GError **error);
	void (*clear)(struct watched_module *module);

	/* The rest may be NULL. */

	/* Returns whether the recorder needs the module even if none of its functions is watched.
	 */
	bool (*claim)(struct watched_module *module, const struct elf_file *file);
	/* `reached` is that of the run's struct module_counts. */
	void (*add_blocks)(const struct watched_module *module, const uint64_t *reached,
			   uint32_t entry, struct function *function);
};

/* With no functions yet. path is what the process knows the file as. Errors do not name the file.
 */
struct watched_module *watched_module_new(const struct watch_method *method,
					  const struct elf_file *file, const char *path,
					  GError **error);
struct watched_module *watched_module_hold(struct watched_module *module);
void watched_module_release(struct watched_module *module);
typedef struct watched_module WatchedModule;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WatchedModule, watched_module_release)

/* A stripped module is taken only if the selection names modules. */
bool watched_module_add_functions(struct watched_module *module, const struct elf_file *file,
				  const struct selection *selection, enum search_effort effort,
				  GError **error);

/* What to add to its addresses, in a process that has this mapping of its code. */
static inline uint64_t watched_module_bias(const struct watched_module *module,
					   const struct code_mapping *mapping)
{
	return mapping->start + module->code_offset - mapping->offset - module->code_address;
}

const struct function_name *watched_module_name(const struct watched_module *module,
						uint32_t entry);

/* The entry that a call returns into, or NONE. */
uint32_t watched_module_caller(const struct watched_module *module, uint64_t return_address);
