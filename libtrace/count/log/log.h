/* SPDX-License-Identifier: MIT */
/*
 * The call log. Of libc, logging calls only the clock and bare system calls, and
 * it keeps errno, so the quick steps of entry/dispatch.h may use it.
 */
#pragma once

#include "count/call-cache.h"
#include "count/log/pool.h"
#include "count/log/ticks.h"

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

static inline shared64 *counter_deadline(struct counter *counter)
{
	return log_is_on() ? &log_note_of(counter)->deadline : &counter->deadline;
}

static inline uint32_t log_word_of(const struct edge_cell *edge)
{
	return WORD_OF(edge->number + CODE_FIRST_EDGE);
}

/* The caller of these two is inside own_stack_run(). */
int log_start(size_t fixed_bytes); /* which is all that a sandbox gets */
void log_prepare_sandbox(size_t spare_bytes, uint32_t threads);

void log_stop_clock(void);

/* For a call that has been counted. The thread has asked for its counters. */
void log_enter(const struct call *call, struct log_note *note);
void log_leave(const struct call *call);

/* These note a normal end, so that open calls are not taken for a crash's. */
void log_end_thread(void);
void log_end_process(void);

/* The hooks leave the last two to functions of their own, and so have to save no register. */
enum entry_way { ENTRY_PLAIN, ENTRY_ANY_STACK, ENTRY_TIMED };

/* The hooks' fast paths. If one returns false, it has logged nothing. */
static ALWAYS_INLINE bool log_enter_fast(struct log_writer *writer, uint32_t *cursor,
					 const struct log_note *note, uintptr_t function,
					 uintptr_t stack, enum entry_way way)
{
	const uint64_t ticks = way == ENTRY_TIMED ? ticks_from_counter() : 0;
	struct position at = writer_position_at(writer, cursor);
	struct frame *frame = at.top + 1;
	uint64_t parent;
	bool lends_stack;

	/* One register then serves for both frames. */
	__asm__("" : "+r"(frame));
	at.top = frame - 1;
	parent = frame_as_parent(at.top, stack);
	lends_stack = way != ENTRY_PLAIN && parent + PARENT_LENDS_STACK == note->parent;
	if (unlikely((uintptr_t)frame % FRAME_PAGE_BYTES == 0) ||
	    unlikely(parent + lends_stack * PARENT_LENDS_STACK != note->parent) ||
	    unlikely(!position_is_current(at)))
		return false;
	frame->stack = lends_stack ? at.top->stack : stack;
	frame->function = function;
	frame->marks = note->marks;
	if (way != ENTRY_TIMED)
		return writer_append(writer, at, note->word, frame);
	return likely(ticks - writer->ticks < WORD_MAX_LOW) &&
	       writer_append_timed(writer, at, note->word | (uint32_t)(ticks - writer->ticks),
				   frame, ticks);
}

/* After a jump in a recursion the top frame may be an inner call. The next entry mends that. */
static ALWAYS_INLINE bool log_leave_fast(struct log_writer *writer, uintptr_t function)
{
	struct position at = writer_position_at(writer, load(&writer->cursor));

	return likely(writer_has_plain_cursor(writer, at.cursor)) &&
	       likely(at.top->function == function) && writer_append_return(writer, at);
}

/* Here the next entry would be too late. */
static ALWAYS_INLINE bool log_leave_fast_timed(struct log_writer *writer, uintptr_t function,
					       uintptr_t stack, uint64_t ticks)
{
	struct position at = writer_position(writer);
	uint64_t step = ticks - writer->ticks;

	return likely(at.cursor) && likely(at.top->function == function) &&
	       likely(stack <= at.top[-1].stack - (at.top[-1].stack != at.top->stack)) &&
	       likely(step < WORD_MAX_LOW) &&
	       writer_append_timed(writer, at, (uint32_t)step, at.top - 1, ticks);
}
