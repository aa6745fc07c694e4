/* SPDX-License-Identifier: MIT */
/* What the traps of one run have told, and the profile that it makes. */
#pragma once

#include "elf/sites.h"
#include "profile/profile.h"

struct trap_counts;

/* The part for one module. It lasts as long as the whole. */
struct module_counts;

/* A run that began before we came has functions that are running though we saw no entry. */
struct trap_counts *trap_counts_new(uint64_t interval_ms, uint64_t work, bool began_earlier);
void trap_counts_free(struct trap_counts *counts);
struct module_counts *trap_counts_module(struct trap_counts *counts, struct sites *sites,
					 bool is_executable);

enum trap_result {
	TRAP_FIRST, /* the run had not been there */
	TRAP_NEW_INTERVAL, /* it had, in an earlier interval */
	TRAP_REPEATED,
};

enum trap_result trap_counts_note_trap(struct trap_counts *counts, struct module_counts *module,
				       guint site);

/* The function made a call, and so is needed in this interval though it was not entered. */
void trap_counts_note_caller(struct trap_counts *counts, struct module_counts *module,
			     guint function);

/* Ends an interval, when the traps have been armed again. The next one has this number. */
void trap_counts_begin_interval(struct trap_counts *counts, uint64_t number);

/* Names the functions, which may take long. Returns NULL if none ran. */
struct profile *trap_counts_profile(struct trap_counts *counts);
