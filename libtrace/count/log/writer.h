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

#include "count/log/nesting.h"
#include "count/this-thread.h"
#include "stream-format.h"

/*
 * This lies in the thread's call cache, so a fork wipes it. If a signal handler has
 * forked, the hook that it interrupted may then put back the parent's cursor. So a
 * cursor is read once, and counts only beside a field that the hooks do not write.
 */
struct log_writer {
	uint32_t *cursor; /* NULL until the thread has a chunk */
	uint64_t ticks; /* of the last event */
	uintptr_t plain_mask; /* all ones if it keeps no times */
	uint32_t expected; /* the word at the cursor */
	uint32_t chunk, oldest;
	bool is_repairing, has_given_up;
	/* For the thread that takes this counter set over. */
	struct frame *frames;
	uint32_t capacity;
};

#define FRAME_PAGE_BYTES 4096

/* While the slow path holds the writer, a signal handler must not move it. */
extern THREAD_LOCAL bool thread_is_logging HIDDEN;

struct position {
	uint32_t *cursor;
	uint32_t expected;
	struct frame *top;
};

/* The cursor is read first and written last, so that the swap vouches for the rest. */
static ALWAYS_INLINE struct position writer_position_at(struct log_writer *writer, uint32_t *cursor)
{
	struct position at = { .cursor = cursor };

	at.expected = load(&writer->expected);
	at.top = load(&this_thread.open.top);
	return at;
}

/* NULL if the thread has no chunk in this process. */
static ALWAYS_INLINE uint32_t *writer_cursor(struct log_writer *writer)
{
	uint32_t *cursor = load(&writer->cursor);

	return likely(load(&writer->chunk)) ? cursor : NULL;
}

static ALWAYS_INLINE struct position writer_position(struct log_writer *writer)
{
	return writer_position_at(writer, writer_cursor(writer));
}

/* The same test, and that for times, in one instruction. Compilers would take two. */
static ALWAYS_INLINE bool writer_has_plain_cursor(struct log_writer *writer, const uint32_t *cursor)
{
#if defined(__x86_64__)
	bool has;

	__asm__ volatile("testq %2, %1" : "=@ccnz"(has) : "m"(writer->plain_mask), "r"(cursor));
	return has;
#else
	return (uintptr_t)cursor & load(&writer->plain_mask);
#endif
}

/*
 * A frame may be written only after this: it could be that of an entry that we have interrupted.
 * Compilers would take a register to compare a volatile word.
 */
static ALWAYS_INLINE bool position_is_current(struct position at)
{
#if defined(__x86_64__)
	bool is_equal;

	__asm__ volatile("cmpl %2, %1"
			 : "=@ccz"(is_equal)
			 : "m"(*at.cursor), "r"(at.expected)
			 : "memory");
	return is_equal;
#else
	return *(const volatile uint32_t *)at.cursor == at.expected;
#endif
}

/* No other processor writes to the slot, so x86 needs no lock. A failure spoils
 * *expected, which spares the hooks a copy of it. */
static ALWAYS_INLINE bool slot_swap(uint32_t *slot, uint32_t *expected, uint32_t word)
{
#if defined(__x86_64__) || defined(__i386__)
	bool swapped;

	__asm__ volatile("cmpxchgl %3, %1"
			 : "=@ccz"(swapped), "+m"(*slot), "+a"(*expected)
			 : "r"(word)
			 : "memory");
	return swapped;
#else
	return compare_swap(slot, *expected, word);
#endif
}

/* Fills the slot, which leaves the thread with this top frame. */
static ALWAYS_INLINE bool writer_append(struct log_writer *writer, struct position at,
					uint32_t word, struct frame *top)
{
	if (unlikely(!slot_swap(at.cursor, &at.expected, word | WORD_LOW(at.expected))))
		return false;
	store(&this_thread.open.top, top);
	store(&writer->expected, at.expected & ~WORD_MAX_LOW);
	store(&writer->cursor, at.cursor + 1);
	return true;
}

static ALWAYS_INLINE bool writer_append_return(struct log_writer *writer, struct position at)
{
	uint32_t word = at.expected + 1;

	if (unlikely(!WORD_LOW(word)) || unlikely(!slot_swap(at.cursor, &at.expected, word)))
		return false;
	store(&this_thread.open.top, at.top - 1);
	store(&writer->expected, word);
	return true;
}

/* The same for a timed log, whose word has the time in it, and which then stands at `ticks`. */
static ALWAYS_INLINE bool writer_append_timed(struct log_writer *writer, struct position at,
					      uint32_t word, struct frame *top, uint64_t ticks)
{
	if (unlikely(!slot_swap(at.cursor, &at.expected, word)))
		return false;
	writer->ticks = ticks;
	store(&this_thread.open.top, top);
	store(&writer->cursor, at.cursor + 1);
	return true;
}

/*
 * Finds the end of the log, and makes room there and for one more frame. Returns
 * false if the thread cannot log. Its set is read only once no handler can fork.
 */
bool writer_repair(struct log_writer *writer, const uint32_t *counter_set);

/* Maps frames for the threads that will start under a sandbox. */
void writer_keep_spare(uint32_t threads);

/* The writer's thread has died, and another takes its place. */
void writer_reset(struct log_writer *writer);
