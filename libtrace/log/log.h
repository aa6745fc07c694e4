/* SPDX-License-Identifier: MIT */
/*
 * The call log. Of libc, logging calls only the clock and bare system calls, and
 * it keeps errno, so the quick steps of count.h may use it.
 */
#pragma once

#include "hints.h"
#include "log/pool.h"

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

/* The hooks' fast paths. If one returns false, it has logged nothing. */
static ALWAYS_INLINE bool log_enter_fast(struct log_writer *writer, const struct log_note *note,
					 uintptr_t function, uintptr_t stack, bool timed,
					 uint64_t ticks)
{
	struct position at = writer_position(writer);
	struct frame *frame = at.top + 1;

	if (unlikely(!at.cursor) || unlikely((uintptr_t)frame % FRAME_PAGE_BYTES == 0) ||
	    unlikely(frame_as_parent(at.top, stack) != note->parent))
		return false;
	frame_from_note(frame, note, function, stack);
	return writer_append(writer, at, note->word, frame, timed, ticks);
}

/*
 * After a jump in a recursion, the top frame may be an inner call of the function
 * that returns. The next entry mends that, which is too late only for its time.
 */
static ALWAYS_INLINE bool log_leave_fast(struct log_writer *writer, uintptr_t function,
					 uintptr_t stack, bool timed, uint64_t ticks)
{
	struct position at = writer_position(writer);

	if (unlikely(!at.cursor) || unlikely(at.top->function != function))
		return false;
	if (timed && unlikely(stack > at.top[-1].stack - (at.top[-1].stack != at.top->stack)))
		return false;
	return writer_append_return(writer, at, timed, ticks);
}
