/* SPDX-License-Identifier: MIT */
/*
 * Appending to a thread's log.
 *
 * A signal handler may log, or jump away, between any two instructions. So an
 * event happens in one: the swap that replaces a blank slot. The cursor and the
 * top frame only remember where the log stood. If they are behind, the swap fails,
 * and writer_repair() reads them off the chunk again.
 */
#pragma once

#include "log/nesting.h"
#include "stream-format.h"

/* This lies in the thread's hints, so a fork wipes it. */
struct log_writer {
	uint32_t *cursor; /* NULL until the thread has a chunk */
	uint32_t expected; /* the word at the cursor */
	uint32_t chunk, oldest;
	bool is_repairing, has_given_up;
	/* A timed event needs a repair first unless its time lies in this stretch. */
	uint64_t ticks_from, ticks_span;
	/* For the thread that takes this lane over. */
	struct frame *frames;
	uint32_t capacity;
};

#define FRAME_PAGE_BYTES 4096

/* A fork inherits these. Frames that are outgrown stay mapped, for a hook that was interrupted. */
struct open_calls {
	struct frame *top, *frames; /* they fill whole pages */
	uint32_t capacity;
};

extern THREAD_LOCAL struct open_calls open_calls HIDDEN;

struct position {
	uint32_t *cursor;
	uint32_t expected;
	struct frame *top;
};

/* The cursor is read first and written last, so that the swap vouches for the rest. */
static ALWAYS_INLINE struct position writer_position(struct log_writer *writer)
{
	struct position at;

	at.cursor = load(&writer->cursor);
	at.expected = load(&writer->expected);
	at.top = load(&open_calls.top);
	return at;
}

/* No other processor writes to the slot, so x86 needs no lock. */
static ALWAYS_INLINE bool slot_swap(uint32_t *slot, uint32_t expected, uint32_t word, bool timed,
				    uint64_t ticks)
{
#if defined(__x86_64__)
	uint64_t old = expected;
	bool swapped;

	if (timed)
		__asm__ volatile("cmpxchgq %3, %1"
				 : "=@ccz"(swapped), "+m"(*(uint64_t *)slot), "+a"(old)
				 : "r"(ticks << 32 | word)
				 : "memory");
	else
		__asm__ volatile("cmpxchgl %3, %1"
				 : "=@ccz"(swapped), "+m"(*slot), "+a"(old)
				 : "r"(word)
				 : "memory");
	return swapped;
#else
	union {
		uint32_t halves[2];
		uint64_t whole;
	} old = { { expected, 0 } }, new = { { word, (uint32_t)ticks } };

	return timed ? compare_swap((shared64 *)slot, old.whole, new.whole) :
		       compare_swap(slot, expected, word);
#endif
}

/* Fills the slot, which leaves the thread with this top frame. */
static ALWAYS_INLINE bool writer_append(struct log_writer *writer, struct position at,
					uint32_t word, struct frame *top, bool timed,
					uint64_t ticks)
{
	if (unlikely(timed && ticks - writer->ticks_from >= writer->ticks_span) ||
	    unlikely(!slot_swap(at.cursor, at.expected,
				timed ? word : word | WORD_RETURNS(at.expected), timed, ticks)))
		return false;
	store(&open_calls.top, top);
	store(&writer->expected, timed ? at.expected : at.expected & ~WORD_MAX_RETURNS);
	store(&writer->cursor, at.cursor + 1 + timed);
	return true;
}

static ALWAYS_INLINE bool writer_append_return(struct log_writer *writer, struct position at,
					       bool timed, uint64_t ticks)
{
	if (timed)
		return writer_append(writer, at, 1, at.top - 1, true, ticks);
	if (unlikely(!WORD_RETURNS(at.expected + 1)) ||
	    unlikely(!slot_swap(at.cursor, at.expected, at.expected + 1, false, 0)))
		return false;
	store(&open_calls.top, at.top - 1);
	store(&writer->expected, at.expected + 1);
	return true;
}

/*
 * Finds the end of the log, and makes room there and for one more frame. Returns
 * false if the thread cannot log.
 */
bool writer_repair(struct log_writer *writer, uint32_t lane);

/* The writer's thread has died, and another takes its place. */
void writer_reset(struct log_writer *writer);
