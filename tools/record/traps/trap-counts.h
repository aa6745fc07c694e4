/* SPDX-License-Identifier: MIT */
/* What the traps of one run have told, and the profile that it makes. */
#pragma once

#include "elf/sites.h"
#include "profile/profile.h"

struct tally;

/* The part of a tally for one module. It lasts as long as the tally. */
struct tally_module;

/* A run that began before we came has functions that are running though we saw no entry. */
struct tally *tally_new(uint64_t interval_ms, bool began_earlier);
void tally_free(struct tally *tally);
struct tally_module *tally_module(struct tally *tally, struct sites *sites, bool is_executable);

enum novelty {
	NOVELTY_FIRST, /* the run had not been there */
	NOVELTY_RETURN, /* it had, in an earlier interval */
	NOVELTY_NONE,
};

enum novelty tally_note_trap(struct tally *tally, struct tally_module *module, guint site);

/* The function made a call, and so is needed in this interval though it was not entered. */
void tally_note_caller(struct tally *tally, struct tally_module *module, guint function);

/* Ends an interval, when the traps have been armed again. The next one has this number. */
void tally_begin_interval(struct tally *tally, uint64_t number);

/* Names the functions, which may take long. Returns NULL if none ran. */
struct profile *tally_profile(struct tally *tally);
