/* SPDX-License-Identifier: MIT */
/* A module of the process, and the putting in of its plan. */
#pragma once

#include "agent/system.h"
#include "board-format.h"
#include "plan-format.h"

struct module {
	uintptr_t dynamic; /* where its dynamic section is; 0 if the entry is free */
	uintptr_t bias;
	uint64_t inode;
	uint32_t last_scan;
	bool is_executable, is_new, is_the_systems;

	/* These are set if it has jumps. */
	const struct plan *plan;
	size_t plan_bytes;
	uint8_t *stubs;
	uint32_t stub_bytes;
};

/* A failure is told to the recorder, which takes only one free descriptor. */
void module_install(struct module *module, const struct board_question *answer, uint32_t run);

/* Tells the recorder, if there is a run, that a library may have gone unrecorded. */
void module_note_missed(void);

/* Tells it that the image stays, though a library may see it in /proc. */
void module_note_image_seen(void);

/* Once the loader has unmapped it. */
void module_forget(struct module *module);

/* Where an instruction that is displaced to this address belongs, or 0. */
uintptr_t module_origin_of(const struct module *module, uintptr_t address);
