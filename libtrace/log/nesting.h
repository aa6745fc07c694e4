/* SPDX-License-Identifier: MIT */
/* A thread's open calls, and which of them an entry or an exit shows to have ended. */
#pragma once

#include "call.h"

enum frame_kind {
	FRAME_INDIRECT, /* what called it has no frame here, or has moved its stack pointer */
	FRAME_DIRECT, /* its return address lies at its parent's `stack` */
	FRAME_INLINED,
	FRAME_BY_SITE, /* its return address lies just above its own `stack` */
	FRAME_BY_ID,
};

/* What the frames of one edge have in common. Half of an address is enough to tell two apart. */
struct frame_marks {
	uint32_t caller, site;
	uint32_t word; /* the edge's, with the kind in place of the returns */
	uint32_t reach; /* how far above `stack` its exit hook may be called */
};

struct frame {
	uintptr_t stack; /* as in struct call; the parent's if it has no machine frame */
	uintptr_t function;
	struct frame_marks marks;
};

/* Frame 0 is the parent of the outermost calls, and matches no exit. */
#define FRAME_ROOT ((struct frame){ .stack = UINTPTR_MAX, .marks.reach = 1 })

/* An edge's last placing, which holds again whenever the parent is the same and as far away. */
struct log_note {
	uint64_t parent;
	uint64_t lift; /* from the call's stack to the frame's */
	struct frame_marks marks;
};

static inline uint64_t frame_as_parent(const struct frame *frame, uintptr_t stack)
{
	return (uintptr_t)(frame->stack - stack) + ((uint64_t)frame->function << 24);
}

static inline struct frame frame_from_note(const struct log_note *note, uintptr_t function,
					   uintptr_t stack)
{
	return (struct frame){ stack + (uintptr_t)note->lift, function, note->marks };
}

/* Returns the depth of the call's parent, and brings the note up to date. */
uint32_t nesting_enter(const struct frame *frames, uint32_t depth, const struct call *call,
		       struct log_note *note);

/* Returns the depth after the exit, which is the same if its entry was not seen. */
uint32_t nesting_leave(const struct frame *frames, uint32_t depth, const struct call *call);
