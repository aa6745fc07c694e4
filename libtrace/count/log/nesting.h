/* SPDX-License-Identifier: MIT */
/* A thread's open calls, and which of them an entry or an exit shows to have ended. */
#pragma once

#include "count/call.h"
#include "record-format.h"

enum frame_kind {
	FRAME_INDIRECT, /* what called it has no frame here, or has moved its stack pointer */
	FRAME_DIRECT, /* its return address lies at its parent's `stack` */
	FRAME_INLINED,
	FRAME_BY_SITE, /* its return address lies just above its own `stack` */
	FRAME_BY_ID,
};

/* What the frames of one edge have in common. */
struct frame_marks {
	uint32_t caller; /* half of an address is enough to tell two apart */
	uint32_t code : 28;
	uint32_t kind : 3;
	uint32_t starts_function : 1; /* the hook is called from the first bytes of `function` */
};

struct frame {
	uintptr_t stack; /* as in struct call; the parent's if it has no machine frame */
	uintptr_t function;
	struct frame_marks marks;
} __attribute__((aligned(4 * sizeof(uintptr_t))));

/* Frame 0 is the parent of the outermost calls, and matches no exit. */
#define FRAME_ROOT ((struct frame){ .stack = UINTPTR_MAX, .function = UINTPTR_MAX - 1 })

/* An edge's last placing, which holds again whenever the parent is the same and as far away. */
struct log_note {
	shared64 deadline; /* its counter's own is 0, which sends the hook here */
	uint64_t parent;
	struct frame_marks marks;
	uint32_t word, padding;
};

/* Added to a note's parent if the frame takes that one's stack. A distance could lead anywhere. */
#define PARENT_LENDS_STACK 1

static inline uint64_t frame_as_parent(const struct frame *frame, uintptr_t stack)
{
	return (uintptr_t)(frame->stack - stack) + (uint64_t)frame->function * FUNCTION_FACTOR;
}

/* Returns the depth of the call's parent, makes its frame, and brings the note up to date. */
uint32_t nesting_enter(const struct frame *frames, uint32_t depth, const struct call *call,
		       struct log_note *note, struct frame *frame);

/* Returns the depth after the exit, which is the same if its entry was not seen. */
uint32_t nesting_leave(const struct frame *frames, uint32_t depth, const struct call *call);
