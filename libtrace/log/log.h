/* SPDX-License-Identifier: MIT */
/*
 * The call log. Of libc, logging calls only the clock and bare system calls, and
 * it keeps errno, so the quick steps of count.h may use it.
 */
#pragma once

#include "hints.h"
#include "log/pool.h"
#include "log/ticks.h"

static inline bool log_is_on(void)
{
	return pool.header;
}

/* In a logged run, a cell of counters is followed by a note for each. */
#define LOG_NOTES_BYTES (COUNTERS_PER_CELL * sizeof(struct log_note))

static inline struct log_note *log_note_of(struct counter *counter)
{
	return (struct log_note *)(counter + COUNTERS_PER_CELL);
}

static inline uint32_t log_word_of(const struct edge_cell *edge)
{
	return WORD_OF(edge->number + CODE_FIRST_EDGE);
}

/* The caller of these three is inside aside_run(). */
int log_start(void);
void log_prepare_sandbox(void);
void log_fit_address_space(void);

void log_stop_clock(void);

/* For a call that has been counted. The thread has asked for its lane. */
void log_enter(const struct call *call, struct log_note *note);
void log_leave(const struct call *call);

/* These note a normal end, so that open calls are not taken for a crash's. */
void log_end_thread(void);
void log_end_process(void);

/* The hooks' fast paths. If one returns false, it has changed nothing. */
static inline bool log_enter_fast(struct log_writer *writer, const struct log_note *note,
				  uintptr_t function, uintptr_t stack, bool timed)
{
	struct position at = writer_position(writer);
	struct frame *parent;

	if (unlikely(!at.cursor) || unlikely(at.depth + 1 >= load(&open_calls.capacity)))
		return false;
	parent = open_calls.frames + at.depth;
	if (unlikely(frame_as_parent(parent, stack) != note->parent))
		return false;
	parent[1] = frame_from_note(note, function, stack);
	return writer_append(writer, at, note->marks.word & ~WORD_MAX_RETURNS, at.depth + 1, timed,
			     timed ? ticks_from_counter() : 0);
}

static inline bool log_leave_fast(struct log_writer *writer, uintptr_t function, uintptr_t stack,
				  bool timed)
{
	struct position at = writer_position(writer);
	const struct frame *frame;

	if (unlikely(!at.cursor) || unlikely(WORD_RETURNS(at.expected) == WORD_MAX_RETURNS))
		return false;
	frame = open_calls.frames + at.depth;
	return likely(frame->function == function) &&
	       likely(stack <= frame->stack + frame->marks.reach) &&
	       writer_append_return(writer, at, timed, timed ? ticks_from_counter() : 0);
}
