/* SPDX-License-Identifier: MIT */
#include "count/log/log.h"

#include "count/gate.h"
#include "count/log/ticks.h"
#include "count/thread-counters.h"
#include "record/record.h"
#include "sys/process.h"

_Static_assert(sizeof(struct log_note) == sizeof(struct counter), "notes run beside counters");
_Static_assert(MAX_COUNTER_SETS <= STREAM_MAX_WRITERS, "each set of counters has a current chunk");

int log_start(size_t fixed_bytes)
{
	int err = pool_create(fixed_bytes);

	if (err)
		return err;
	record.header->logged = true;
	gate_close(!pool.timed ? GATE_LOG : ticks_use_counter() ? GATE_TIMED_LOG : GATE_SLOW_LOG);
	return 0;
}

void log_prepare_sandbox(size_t spare_bytes, uint32_t threads)
{
	if (!log_is_on())
		return;
	pool_keep_spare(spare_bytes);
	writer_keep_spare(threads);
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

/* A hook that was interrupted may have put back a top that lies in outgrown frames. */
static bool find_depth(const struct frame *frames, struct position at, uint32_t *depth)
{
	uintptr_t index = ((uintptr_t)at.top - (uintptr_t)frames) / sizeof(*frames);

	*depth = (uint32_t)index;
	return frames && frames == load(&this_thread.open.frames) &&
	       index < load(&this_thread.open.capacity);
}

/* These move `at` on. They return false, perhaps half way, if the log needs a repair. */
static bool append_wait(struct log_writer *writer, struct position *at, uint64_t ticks)
{
	for (uint64_t last; ticks >= (last = writer->ticks) + WORD_MAX_LOW; at->cursor++) {
		uint32_t digit = (uint32_t)(63 - __builtin_clzll(ticks - last)) / WORD_CODE_BITS;
		uint32_t word = WORD_SPECIAL | WORD_OF((ticks - last) >> digit * WORD_CODE_BITS) |
				(digit + 1);

		/* After a handler's fork, `last` may be wiped. */
		if (!load(&writer->chunk) ||
		    !writer_append_timed(writer, *at, word, at->top, last + word_ticks(word)))
			return false;
	}
	ticks_calibrate(ticks);
	return true;
}

/* Processors' counters can differ a little, and time must not run backwards. */
static bool append_timed(struct log_writer *writer, struct position *at, uint32_t word,
			 struct frame *top, uint64_t ticks)
{
	uint64_t last, step;

	if (!append_wait(writer, at, ticks))
		return false;
	last = writer->ticks;
	step = ticks - last < WORD_MAX_LOW ? ticks - last : 0;
	if (!writer_append_timed(writer, *at, word | (uint32_t)step, top, last + step))
		return false;
	at->cursor++;
	return true;
}

static bool close_to(struct log_writer *writer, struct position *at, const struct frame *top,
		     uint64_t ticks)
{
	for (; at->top > top; at->top--, at->expected += !pool.timed)
		if (!(pool.timed ?
			      append_timed(writer, at, WORD_OF(CODE_NONE), at->top - 1, ticks) :
			      writer_append_return(writer, *at)))
			return false;
	return true;
}

/* The tool looks out for ends that we cannot see, but only of calls that are known to have such. */
static void note_jumped_over(const struct frame *kept, const struct frame *top)
{
	for (; top > kept; top--) {
		uint32_t bit = ((uint32_t)top->marks.code - CODE_FIRST_EDGE) % JUMPED_BITS;
		uint32_t *word = &record.header->jumped[bit / 32];

		if (top->marks.kind != FRAME_BY_SITE && !(load(word) & 1u << bit % 32))
			__atomic_fetch_or(word, 1u << bit % 32, __ATOMIC_RELAXED);
	}
}

/* With no more frames to be had, a call takes the place of the innermost. */
static bool try_enter(struct log_writer *writer, const struct call *call, struct log_note *note,
		      bool repaired)
{
	struct position at = writer_position(writer);
	uint32_t capacity = load(&this_thread.open.capacity), depth;
	struct frame *frames = load(&this_thread.open.frames);
	struct log_note placed = *note;
	uint64_t ticks = now();
	struct frame frame;

	if (!at.cursor || !position_is_current(at) || !find_depth(frames, at, &depth))
		return false;
	depth = nesting_enter(frames, depth, call, &placed, &frame);
	note_jumped_over(frames + depth, at.top);
	if (depth + 1 < capacity)
		*note = placed;
	else if (repaired)
		depth--;
	else
		return false;
	if (!close_to(writer, &at, frames + depth, ticks))
		return false;
	at.top[1] = frame;
	return pool.timed ? append_timed(writer, &at, placed.word, at.top + 1, ticks) :
			    writer_append(writer, at, placed.word, at.top + 1);
}

static bool try_leave(struct log_writer *writer, const struct call *call)
{
	struct position at = writer_position(writer);
	struct frame *frames = load(&this_thread.open.frames);
	uint32_t depth;

	if (!find_depth(frames, at, &depth))
		return !at.cursor;
	if (at.cursor && !position_is_current(at))
		return false;
	depth = nesting_leave(frames, depth, call);
	note_jumped_over(frames + depth + (call->function != CALL_BY_JUMP), at.top);
	if (at.cursor)
		return close_to(writer, &at, frames + depth, now());
	/* A fork starts its own log at its first entry, with what is open by then. */
	this_thread.open.top = frames + depth;
	return true;
}

static void let_go(const bool *was_logging)
{
	store(&thread_is_logging, *was_logging);
}

static bool hold(void)
{
	bool was_logging = load(&thread_is_logging);

	store(&thread_is_logging, true);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return was_logging;
}

/* A declaration. After a jump out of the hook it stays held, and the cache just stays small. */
#define HOLD_WRITER bool was_logging __attribute__((cleanup(let_go), unused)) = hold()

void log_enter(const struct call *call, struct log_note *note)
{
	KEEP_ERRNO;
	HOLD_WRITER;
	struct call_cache *cache = load(&this_thread.cache);

	for (bool repaired = this_thread.open.capacity == STREAM_MAX_DEPTH;
	     !try_enter(&cache->log, call, note, repaired); repaired = true) {
		if (!cache->counter_set || !writer_repair(&cache->log, &cache->counter_set)) {
			fetch_add(&pool.header->unlogged, 1);
			return;
		}
	}
}

void log_leave(const struct call *call)
{
	KEEP_ERRNO;
	HOLD_WRITER;
	struct call_cache *cache = load(&this_thread.cache);

	while (cache != &call_cache_placeholder && !try_leave(&cache->log, call) &&
	       writer_repair(&cache->log, &cache->counter_set))
		;
}

void log_end_thread(void)
{
	if (this_thread.cache->log.chunk)
		store(&chunk_at(this_thread.cache->log.chunk)->ended, true);
}

void log_end_process(void)
{
	store(&process.has_exited, true);
	for (uint32_t i = 0; log_is_on() && i < thread_counters_sets_used(); i++) {
		uint32_t number = pool_check_mapped(load(&pool.header->current[i]));

		if (number && chunk_at(number)->process == process.first_logged_thread)
			store(&chunk_at(number)->ended, true);
	}
}
