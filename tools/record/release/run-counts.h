/* SPDX-License-Identifier: MIT */
/* What jumps or traps have told of one run, and the profile that it makes. */
#pragma once

#include "record/release/watched-module.h"

struct run_counts;

/* The part for one module. It lasts as long as the whole. */
struct module_counts {
	struct watched_module *module;
	bool is_executable;
	uint32_t *position_of; /* by entry: its place among the functions seen, plus 1 */
	uint64_t *reached; /* the recorder's own bitset, or NULL */
	bool has_run;
	struct module *in_profile; /* once that is being made */
};

struct watched_function {
	struct module_counts *module; /* NULL for none */
	uint32_t entry;
};

/* A run that began before we came has functions that are running though we saw no entry. */
struct run_counts *run_counts_new(enum recorder recorder, uint64_t interval_ms, uint64_t work,
				  bool began_earlier);
void run_counts_free(struct run_counts *counts);
struct module_counts *run_counts_module(struct run_counts *counts, struct watched_module *module,
					bool is_executable);

/* The function was entered. Returns whether that was the first time in this interval. */
bool run_counts_note_entry(struct run_counts *counts, struct watched_function function);

/* Some of it ran, and so it is needed in this interval though it may not have been entered. */
void run_counts_note_need(struct run_counts *counts, struct watched_function function);

/* The same for one that made a call, unless that cannot be so. */
void run_counts_note_caller(struct run_counts *counts, struct watched_function function);

void run_counts_add_calls(struct run_counts *counts, struct watched_function caller,
			  struct watched_function callee, uint64_t calls);

/* Ends an interval, when all functions are watched again. The next one has this number. */
void run_counts_begin_interval(struct run_counts *counts, uint64_t number);

/* Names the functions, which may take long. Returns NULL if none ran. */
struct profile *run_counts_profile(struct run_counts *counts);
