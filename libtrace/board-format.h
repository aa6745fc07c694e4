/* SPDX-License-Identifier: MIT */
/*
 * The board: where the agent in a process asks the recorder what to do with the
 * modules that it has loaded.
 *
 * It is a shared file, so that the agent need keep no descriptor open in the program.
 * Plans, images and runs are files beside it, named by number.
 */
#pragma once

#include "record-format.h"

#define BOARD_VARIABLE "HOTORDER_BOARD" /* the directory */
#define BOARD_FILE 0 /* its own number */
#define BOARD_NAME_DIGITS 8

#define BOARD_SLOTS 32
#define BOARD_QUESTIONS 64
#define BOARD_TEXT_BYTES 12288

/* An agent waits no longer, and a slot that has not changed for twice as long is taken back. */
#define BOARD_PATIENCE_S 120

/* A slot's state is its phase plus SLOT_PHASES times its number of uses, so it never recurs. */
enum slot_phase { SLOT_FREE, SLOT_TAKEN, SLOT_ASKED, SLOT_ANSWERED, SLOT_PHASES };

struct board_question {
	shared64 bias;
	uint32_t is_executable;
	/* The answer: its plan, or 0 to leave it alone, and where its data is in the run's file. */
	uint32_t plan, data_page;
	/* Or 0: its code from this address on, patched for a region at the first place. */
	uint32_t image;
	shared64 image_address;
	uint32_t image_page; /* where that code is in the module's own file */
	uint32_t stubs; /* or 0: the stubs of that region */
};

struct board_request {
	shared64 work; /* see record_work() */
	uint32_t process, user;
	uint32_t run; /* 0 at first. The recorder changes it to begin a new one. */
	uint32_t count;
	uint32_t has_image; /* for its executable */
	uint32_t reads_maps; /* the answer: a module may look for that in /proc/PID/maps */
	struct board_question questions[BOARD_QUESTIONS];
	/* For each question, a line of /proc/PID/maps that names the module's file. */
	char text[BOARD_TEXT_BYTES];
};

struct board_slot {
	uint32_t state;
	uint32_t padding;
	struct board_request request;
};

struct board {
	/*
	 * The recorder holds a robust mutex here. The first word is the one that the kernel
	 * knows: it has the owner's thread ID for as long as there is an owner.
	 */
	uint32_t mutex[16];
	uint32_t bell; /* advanced after each question */
	uint32_t filters; /* the recorder's seccomp mode plus its number of filters */
	uint32_t doubted; /* set by an agent that began under more, and so did nothing */
	uint32_t unanswered; /* set by one that gave up waiting */
	struct board_slot slots[BOARD_SLOTS];
};

#define BOARD_OWNER_MASK 0x3fffffffu
