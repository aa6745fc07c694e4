/* SPDX-License-Identifier: MIT */
/* Noticing the descendants that jumps do not reach. Those that end soon are missed. */
#pragma once

#include "record/release/module-select.h"

struct unseen {
	struct module_select *selector;
	pid_t root;
	bool has_agent; /* in the environment that the root began with */
	GHashTable *judged; /* a set of "PID PROGRAM" */
};

/* The processes that are there by now are of no interest, until they exec. */
void unseen_init(struct unseen *unseen, struct module_select *selector, pid_t root, bool has_agent);
void unseen_clear(struct unseen *unseen);

/* Tells the selector of any that it would have taken. */
void unseen_look(struct unseen *unseen);
