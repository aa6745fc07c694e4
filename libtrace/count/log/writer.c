/* SPDX-License-Identifier: MIT */
#include "count/log/writer.h"

#include <unistd.h>

#include "count/log/drop.h"
#include "count/log/pool.h"
#include "count/log/thread-name.h"
#include "count/log/ticks.h"
#include "sys/process.h"
#include "sys/turn.h"

#define FIRST_FRAMES 1024
#define FRAME_GROWTH 4

THREAD_LOCAL bool thread_is_logging;

static struct frame *spare_frames;
static uint32_t spare_count, spare_taken;

static uint32_t open_depth(void)
{
	return (uint32_t)(this_thread.open.top - this_thread.open.frames);
}

void writer_keep_spare(uint32_t threads)
{
	if (spare_frames)
		return;
	spare_count = threads;
	spare_frames = process_map((size_t)threads * FIRST_FRAMES * sizeof(struct frame));
}

static struct frame *take_first_frames(void)
{
	uint32_t index;

	if (process_may_use_files())
		return process_map(FIRST_FRAMES * sizeof(struct frame));
	index = fetch_add(&spare_taken, 1);
	return spare_frames && index < spare_count ? spare_frames + index * FIRST_FRAMES : NULL;
}

static void use_frames(struct log_writer *writer, struct frame *frames, uint32_t capacity)
{
	this_thread.open = (struct open_calls){ frames + open_depth(), frames, capacity };
	writer->frames = frames;
	writer->capacity = capacity;
}

static bool find_frames(struct log_writer *writer)
{
	if (this_thread.open.frames)
		use_frames(writer, this_thread.open.frames, this_thread.open.capacity);
	else if (writer->frames)
		use_frames(writer, writer->frames, writer->capacity);
	else
		use_frames(writer, take_first_frames(), FIRST_FRAMES);
	if (this_thread.open.frames)
		this_thread.open.frames[0] = FRAME_ROOT;
	return this_thread.open.frames;
}

static void grow_frames(struct log_writer *writer)
{
	uint32_t capacity = this_thread.open.capacity;
	struct frame *more = open_depth() + 1 >= capacity && capacity < STREAM_MAX_DEPTH ?
				     process_map((size_t)capacity * FRAME_GROWTH * sizeof(*more)) :
				     NULL;

	if (!more)
		return;
	for (uint32_t i = 0; i < capacity; i++)
		more[i] = this_thread.open.frames[i];
	use_frames(writer, more, capacity * FRAME_GROWTH);
}

static void fill_with_blanks(uint32_t *words, uint32_t blank)
{
#if defined(__x86_64__)
	void *to = words;
	size_t count = CHUNK_WORDS / 2;

	__asm__ volatile("rep stosq"
			 : "+D"(to), "+c"(count)
			 : "a"((uint64_t)blank << 32 | blank)
			 : "memory");
#else
	for (uint32_t i = 0; i < CHUNK_WORDS; i++)
		words[i] = blank;
#endif
	words[CHUNK_WORDS - 1] = 0;
}

/* `head` has all but the tag. The chunk that the counter set had before goes to the tool. */
static void open_chunk(struct log_writer *writer, uint32_t counter_set, uint32_t number,
		       struct chunk head)
{
	uint32_t blank = WORD_BLANK | WORD_OF(fetch_add(&pool.header->uses, 1)), before;

	head.tag = CHUNK_FREE;
	head.backed = true;
	head.ended |= load(&process.has_exited);
	head.ticks = writer->ticks;
	*chunk_at(number) = head;
	fill_with_blanks(chunk_words(number), blank);
	store(&chunk_at(number)->tag, blank | CHUNK_WRITING); /* pairs with the tool's load */
	writer->chunk = number;
	writer->expected = blank;
	writer->plain_mask = pool.timed ? 0 : UINTPTR_MAX;
	store(&writer->cursor, chunk_words(number));
	before = pool_check(exchange(&pool.header->current[counter_set - 1], number));
	if (before && before != number && CHUNK_STATE(chunk_at(before)->tag) == CHUNK_WRITING)
		pool_seal(before);
	thread_name_copy(chunk_at(number));
}

/* Apart, to keep its frame off a signal handler's small stack while a chunk is found. */
static NOINLINE void go_on_in(struct log_writer *writer, uint32_t counter_set, uint32_t number,
			      uint32_t depth)
{
	struct chunk *last = chunk_at(writer->chunk);
	struct chunk head;

	head = (struct chunk){ .previous = writer->chunk,
			       .thread = last->thread,
			       .process = last->process,
			       .pid = last->pid,
			       .tid = last->tid,
			       .sequence = last->sequence + 1,
			       .depth = depth,
			       .ended = last->ended };
	if (number == writer->chunk) {
		head.gap = last->gap;
		head.lost = last->lost;
	}
	last->next = number;
	open_chunk(writer, counter_set, number, head);
}

static void open_next_chunk(struct log_writer *writer, uint32_t counter_set, uint32_t depth)
{
	uint32_t number = pool_take(false);

	go_on_in(writer, counter_set, number ? number : drop_oldest(writer), depth);
}

static bool is_full(const struct log_writer *writer)
{
	return writer->cursor == chunk_words(writer->chunk) + CHUNK_WORDS - 1;
}

/* Only while nothing can interrupt. `depth` is that before the word. */
static void put(struct log_writer *writer, uint32_t counter_set, uint32_t word, uint32_t depth)
{
	if (is_full(writer))
		open_next_chunk(writer, counter_set, depth);
	store(writer->cursor++, word | WORD_LOW(writer->expected));
	writer->expected &= ~WORD_MAX_LOW;
}

static NOINLINE bool start_thread(struct log_writer *writer, uint32_t counter_set)
{
	uint32_t number = pool_take(true), thread;

	if (!number)
		return false;
	thread = fetch_add(&pool.header->threads, 1) + 1;
	compare_swap(&process.first_logged_thread, 0, thread);
	writer->ticks = pool.timed ? ticks_read() : 0;
	open_chunk(writer, counter_set, number,
		   (struct chunk){ .thread = thread,
				   .process = process.first_logged_thread,
				   .pid = process_is_sandboxed() ? 0 : (uint32_t)getpid(),
				   .tid = process_is_sandboxed() ? 0 : (uint32_t)gettid() });
	for (uint32_t depth = 0; depth < open_depth(); depth++)
		put(writer, counter_set,
		    WORD_SPECIAL | WORD_OF(this_thread.open.frames[depth + 1].marks.code), depth);
	return true;
}

static void find_end(struct log_writer *writer)
{
	uint32_t *cursor = chunk_words(writer->chunk);
	const uint32_t *last = cursor + CHUNK_WORDS - 1;
	uint32_t depth = load(&chunk_at(writer->chunk)->depth), word;

	writer->ticks = chunk_at(writer->chunk)->ticks;
	for (; !((word = load(cursor)) & WORD_BLANK) && cursor < last; cursor++) {
		depth += word_enters(word) - word_returns(word, pool.timed);
		writer->ticks += pool.timed ? word_ticks(word) : 0;
	}
	depth -= WORD_LOW(word);
	this_thread.open.top =
		this_thread.open.frames + (depth < this_thread.open.capacity ? depth : 0);
	writer->expected = word | WORD_BLANK;
	writer->cursor = cursor;
}

static bool repair(struct log_writer *writer, uint32_t counter_set)
{
	/* A cursor that has just reached the end of its chunk cannot be behind. */
	if (writer->chunk &&
	    !(is_full(writer) && writer->expected + CHUNK_WRITING == chunk_at(writer->chunk)->tag))
		find_end(writer);
	if (!writer->chunk && (!find_frames(writer) || !start_thread(writer, counter_set)))
		return false;
	grow_frames(writer);
	if (WORD_LOW(writer->expected) == WORD_MAX_LOW)
		put(writer, counter_set, WORD_OF(CODE_NONE), open_depth());
	ticks_calibrate(writer->ticks);
	if (is_full(writer))
		open_next_chunk(writer, counter_set, open_depth());
	return true;
}

/* A sandbox cannot hold signals off. A handler that comes in then has its calls counted as lost. */
bool writer_repair(struct log_writer *writer, const uint32_t *counter_set)
{
	bool repaired = false;
	struct turn turn;
	uint32_t set;

	if (writer->has_given_up)
		return false;
	pool_await_recorder();
	turn = turn_take_alone();
	set = load(counter_set);
	if (set && !exchange(&writer->is_repairing, true)) {
		repaired = repair(writer, set);
		writer->has_given_up = !repaired;
		store(&writer->is_repairing, false);
	}
	turn_end(&turn);
	return repaired;
}

void writer_reset(struct log_writer *writer)
{
	*writer = (struct log_writer){ .frames = writer->frames, .capacity = writer->capacity };
}
