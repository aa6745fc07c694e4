/* SPDX-License-Identifier: MIT */
#include "log/log.h"

#include "gate.h"
#include "lane.h"
#include "log/ticks.h"
#include "process.h"
#include "record.h"

_Static_assert(sizeof(struct log_note) == sizeof(struct counter), "notes run beside counters");
_Static_assert(MAX_LANES <= STREAM_LANES, "each lane has a current chunk");

int log_start(void)
{
	int err = pool_create();

	if (err)
		return err;
	record.header->logged = true;
	gate_close(!pool.timed ? GATE_LOG : ticks_use_counter() ? GATE_TIMED_LOG : GATE_SLOW_LOG);
	return 0;
}

void log_prepare_sandbox(void)
{
	if (log_is_on())
		pool_keep_spare();
}

void log_fit_address_space(void)
{
	if (log_is_on())
		pool_fit_address_space();
}

void log_stop_clock(void)
{
	if (!log_is_on() || !pool.timed)
		return;
	gate_close(GATE_SLOW_LOG);
	ticks_stop();
}

static uint64_t now(void)
{
	return pool.timed ? ticks_read() : 0;
}

/* Returns false, having closed some or none, if the log needs a repair. */
static bool close_to(struct log_writer *writer, struct position *at, uint32_t depth, uint64_t ticks)
{
	for (; at->depth > depth; at->depth--) {
		if (WORD_RETURNS(at->expected) == WORD_MAX_RETURNS ||
		    !writer_append_return(writer, *at, pool.timed, ticks))
			return false;
		if (pool.timed)
			at->cursor += 2;
		else
			at->expected++;
	}
	return true;
}

/* With no more frames to be had, a call takes the place of the innermost. */
static bool try_enter(struct log_writer *writer, const struct call *call, struct log_note *note,
		      bool repaired)
{
	struct position at = writer_position(writer);
	uint32_t capacity = load(&open_calls.capacity), depth;
	struct frame *frames = open_calls.frames;
	struct log_note placed = *note;
	uint64_t ticks = now();

	if (!at.cursor)
		return false;
	depth = nesting_enter(frames, at.depth, call, &placed);
	if (depth + 1 < capacity)
		*note = placed;
	else if (repaired)
		depth--;
	else
		return false;
	if (!close_to(writer, &at, depth, ticks))
		return false;
	frames[depth + 1] = frame_from_note(
		&placed, call->function == CALL_BY_ID ? call->site : call->function, call->stack);
	return writer_append(writer, at, placed.marks.word & ~WORD_MAX_RETURNS, depth + 1,
			     pool.timed, ticks);
}

void log_enter(const struct call *call, struct log_note *note)
{
	KEEP_ERRNO;
	struct hints *hints = thread_hints;

	for (bool repaired = open_calls.capacity == STREAM_MAX_DEPTH;
	     !try_enter(&hints->log, call, note, repaired); repaired = true) {
		if (!hints->lane || !writer_repair(&hints->log, hints->lane)) {
			fetch_add(&pool.header->unlogged, 1);
			return;
		}
	}
}

void log_leave(const struct call *call)
{
	KEEP_ERRNO;
	struct hints *hints = thread_hints;

	if (hints == &hints_placeholder)
		return;
	do {
		struct position at = writer_position(&hints->log);
		uint32_t depth = at.depth ? nesting_leave(open_calls.frames, at.depth, call) : 0;

		/* A fork starts its own log at its first entry, with what is open by then. */
		if (!at.cursor) {
			open_calls.depth = depth;
			return;
		}
		if (*at.cursor == at.expected && close_to(&hints->log, &at, depth, now()))
			return;
	} while (writer_repair(&hints->log, hints->lane));
}

void log_end_thread(void)
{
	if (thread_hints->log.chunk)
		store(&chunk_at(thread_hints->log.chunk)->ended, true);
}

void log_end_process(void)
{
	store(&process.has_exited, true);
	for (uint32_t i = 0; log_is_on() && i < lanes_in_use(); i++) {
		uint32_t number = load(&pool.header->current[i]);

		if (number && chunk_at(number)->process == process.first_logged_thread)
			store(&chunk_at(number)->ended, true);
	}
}
