/* SPDX-License-Identifier: MIT */
/*
 * Appending to a thread's log.
 *
 * A signal handler may log, or jump away, between any two instructions. So an
 * event happens in one: the swap that replaces a blank slot. The cursor and the
 * depth only remember where the log stood. If they are behind, the swap fails,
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

/* A fork inherits these. Frames that are outgrown stay mapped, for a hook that was interrupted. */
struct open_calls {
	struct frame *frames;
	uint32_t depth, capacity;
};

extern THREAD_LOCAL struct open_calls open_calls HIDDEN;

struct position {
	uint32_t *cursor;
	uint32_t expected, depth;
};

/* The cursor is read first and written last, so that the swap vouches for the rest. */
static inline struct position writer_position(struct log_writer *writer)
{
	struct position at;

	at.cursor = load(&writer->cursor);
	at.expected = load(&writer->expected);
	at.depth = load(&open_calls.depth);
	return at;
}

/* No other processor writes to the slot, so x86 needs no lock. */
static inline bool slot_swap(uint32_t *slot, uint32_t expected, uint32_t word, bool timed,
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

/* Fills the slot, which leaves the thread at this depth. */
static inline bool writer_append(struct log_writer *writer, struct position at, uint32_t word,
				 uint32_t depth, bool timed, uint64_t ticks)
{
	if (unlikely(timed && ticks - writer->ticks_from >= writer->ticks_span) ||
	    unlikely(!slot_swap(at.cursor, at.expected, word | WORD_RETURNS(at.expected), timed,
				ticks)))
		return false;
	store(&open_calls.depth, depth);
	store(&writer->expected, at.expected & ~WORD_MAX_RETURNS);
	store(&writer->cursor, at.cursor + 1 + timed);
	return true;
}

/* The blank must have room for another return. */
static inline bool writer_append_return(struct log_writer *writer, struct position at, bool timed,
					uint64_t ticks)
{
	if (timed)
		return writer_append(writer, at, 1, at.depth - 1, true, ticks);
	if (unlikely(!slot_swap(at.cursor, at.expected, at.expected + 1, false, 0)))
		return false;
	store(&open_calls.depth, at.depth - 1);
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
