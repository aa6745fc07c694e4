/* SPDX-License-Identifier: MIT */
/* The traps in one address space, which threads and vforked children share. */
#pragma once

#include "process/injection.h"
#include "record/release/module-select.h"
#include "record/release/run-counts.h"
#include "record/traps/sites.h"

struct armed_module {
	struct sites *sites; /* the counts hold them */
	struct module_counts *counts;
	uint64_t bias, inode;
	uint64_t *removed; /* a bitset of the sites whose traps have been taken out */
	bool is_executable;
	bool is_copy; /* by fork, which may have come before some of the traps were taken out */
};

struct space {
	int memory; /* -1 if we may not look into it */
	uint64_t vdso;
	struct vdso_code vdso_code;
	struct run_counts *counts;
	GArray *modules;
	bool has_forked;
};

/* With no traps yet. */
struct space *space_new(pid_t thread, struct run_counts *counts);
struct space *space_copy(struct space *parent, pid_t child);
void space_free(struct space *space);

/* Opens its memory anew and finds its vDSO. That fails through a thread that is ending. */
void space_connect(struct space *space, pid_t thread);

static inline bool space_is_armed(const struct space *space)
{
	return space->modules->len;
}

/* Whether it has traps on functions, and not just on the loader. */
bool space_is_recorded(const struct space *space);

/* Arms the modules that have come, and forgets the libraries that have gone. */
void space_scan(struct space *space, pid_t thread, struct module_select *selector);

/* Before a range is unmapped. The executable stays: it may be moving to huge pages. */
void space_forget(struct space *space, uint64_t start, uint64_t size);

/* The thread is stopped. */
struct vdso_code space_vdso_code(struct space *space, pid_t thread);

struct trap {
	struct armed_module *module;
	guint site;
};

bool space_find_trap(const struct space *space, uint64_t address, struct trap *trap);

/* Whether the trap instruction is there now. */
bool space_holds_trap(const struct space *space, uint64_t address);

/* Takes a trap out. That fails if the program has since moved its code to shared memory. */
bool space_remove_trap(struct space *space, struct trap trap);

/* Has a stopped thread put a private copy in the place of the shared code at this address. */
bool space_unshare(struct space *space, pid_t thread, uint64_t address, int *status);

enum trap_result {
	TRAP_FIRST, /* the run had not been there */
	TRAP_NEW_INTERVAL, /* it had, in an earlier interval */
	TRAP_REPEATED,
};

/* Counts it, with the caller that the top of the stack names. */
enum trap_result space_count_trap(struct space *space, struct trap trap,
				  const struct registers *registers);

/* Puts back the traps on functions' entries. One on a block has told all that it can. */
void space_rearm(struct space *space);

/* Takes all traps out. They can still be found, for threads that have just reached one. */
void space_restore(struct space *space);

/* The same for memory that we cannot write: a stopped thread drops the pages that were changed. */
void space_discard(struct space *space, pid_t thread, int *status);

/* The same with no knowledge of the traps, by comparing a process's code with its files. */
void space_restore_from_files(pid_t process);
