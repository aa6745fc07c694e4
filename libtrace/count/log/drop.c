/* SPDX-License-Identifier: MIT */
/*
 * A dropped chunk is added to the gap before it, which then passes to the chunk
 * after. So the log still has the right depth, open calls and counts from there.
 */
#include "count/log/drop.h"

#include "count/log/pool.h"
#include "record/record.h"

#define KEPT_CHUNKS 3

/* A gap as it was when we checked it. Without one, it has no chunks and no room. */
struct found_gap {
	uint32_t number, chunks;
	struct sized_gap sized;
};

static struct found_gap find_gap(const struct chunk *chunk)
{
	struct found_gap found = { .number = pool_check(load(&chunk->gap)) };
	const struct gap *shape = found.number ? chunk_row(found.number, 1) : NULL;

	if (!shape)
		return found;
	found.chunks = load(&shape->chunks);
	found.sized = (struct sized_gap){ NULL, load(&shape->codes), load(&shape->frames) };
	if (found.chunks <= pool.capacity && pool_check(found.number + found.chunks - 1) &&
	    gap_bytes(found.sized.codes, found.sized.frames) <=
		    (uint64_t)found.chunks * CHUNK_BYTES)
		found.sized.gap = chunk_row(found.number, found.chunks);
	return found.sized.gap ? found : (struct found_gap){ 0 };
}

/* The tool may have taken it, and another thread may have it by now. */
static bool is_own(uint32_t number, const struct chunk *last, uint32_t *tag)
{
	const struct chunk *chunk = pool_check(number) ? chunk_at(number) : NULL;

	*tag = chunk ? load(&chunk->tag) : 0;
	return CHUNK_STATE(*tag) == CHUNK_FULL && chunk->thread == last->thread && chunk->sequence;
}

static uint32_t find_oldest(const struct log_writer *writer)
{
	const struct chunk *last = chunk_at(writer->chunk);
	uint32_t oldest = writer->chunk, tag;

	if (is_own(writer->oldest, last, &tag))
		return writer->oldest;
	for (uint32_t sequence = last->sequence;; sequence--) {
		uint32_t previous = load(&chunk_at(oldest)->previous);

		if (!is_own(previous, last, &tag) || chunk_at(previous)->sequence != sequence - 1)
			return oldest;
		oldest = previous;
	}
}

static void replace_gap(struct chunk *chunk, struct found_gap old, uint32_t number,
			const struct gap *shape)
{
	struct gap *gap = chunk_row(number, shape->chunks);
	uint32_t *stack = gap_stack(gap, shape->codes);
	struct sized_gap from = old.sized;

	*gap = *shape;
	for (uint32_t i = 0; i < shape->codes; i++)
		gap->counts[i] = i < from.codes ? from.gap->counts[i] : 0;
	for (uint32_t i = 0; i < shape->frames; i++)
		stack[i] = i < from.frames ? gap_stack(from.gap, from.codes)[i] : CODE_NONE;
	for (uint32_t i = 0; i < shape->chunks; i++)
		chunk_at(number + i)->tag = CHUNK_GAP;
	store(&chunk->gap, number);
	for (uint32_t i = old.chunks; i--;)
		pool_free(old.number + i);
}

/* Without the room, only the number of lost calls is kept. */
static void widen_gap(struct chunk *chunk)
{
	struct found_gap old = find_gap(chunk);
	uint32_t codes = (load(&record.run->edge_count) + CODE_FIRST_EDGE) % WORD_CODES;
	uint32_t frames = this_thread.open.capacity, number;
	struct gap shape = { 0, codes + codes / 2, frames,
			     old.sized.gap ? old.sized.gap->low :
			     chunk->lost   ? 0 :
					     chunk->depth };

	if (old.sized.gap && old.sized.codes >= codes && old.sized.frames >= frames)
		return;
	shape.chunks = (uint32_t)(gap_bytes(shape.codes, frames) / CHUNK_BYTES + 1);
	number = pool_take_row(shape.chunks);
	if (!number && shape.chunks == 1)
		number = pool_take(true);
	if (number)
		replace_gap(chunk, old, number, &shape);
}

static void add_to_gap(uint32_t number)
{
	struct chunk *chunk = chunk_at(number);
	struct gap nowhere = { 0 };
	struct sized_gap to;

	widen_gap(chunk);
	to = find_gap(chunk).sized;
	to.gap = to.gap ? to.gap : &nowhere;
	gap_add_chunk(to, chunk, chunk_words(number), pool.timed);
}

static bool claim(uint32_t number, const struct chunk *last, enum chunk_state state)
{
	uint32_t tag;

	return is_own(number, last, &tag) &&
	       compare_swap(&chunk_at(number)->tag, tag, CHUNK_RETAG(tag, state));
}

static void set_state(struct chunk *chunk, enum chunk_state state)
{
	store(&chunk->tag, CHUNK_RETAG(chunk->tag, state));
}

static bool drop(struct log_writer *writer, uint32_t number)
{
	struct chunk *last = chunk_at(writer->chunk), *chunk = chunk_at(number), *next;
	uint32_t heir = load(&chunk->next);
	bool claimed;

	if (heir != writer->chunk && !claim(heir, last, CHUNK_HELD))
		return false;
	next = chunk_at(heir);
	claimed = next->previous == number && claim(number, last, CHUNK_DROPPING);
	if (claimed) {
		add_to_gap(number);
		store(&next->lost, chunk->lost);
		store(&next->gap, chunk->gap);
		set_state(chunk, CHUNK_FREE);
		fetch_add(&pool.header->backlog, (uint32_t)-1);
	}
	writer->oldest = claimed ? heir : 0;
	if (next != last)
		set_state(next, CHUNK_FULL);
	return claimed;
}

uint32_t drop_oldest(struct log_writer *writer)
{
	struct chunk *last = chunk_at(writer->chunk);
	uint32_t oldest = find_oldest(writer), number = 0;

	if (last->sequence - chunk_at(oldest)->sequence < KEPT_CHUNKS)
		number = pool_take(true);
	if (!number && oldest != writer->chunk)
		number = drop(writer, oldest) ? oldest : pool_take(true);
	if (number)
		return number;
	set_state(last, CHUNK_DROPPING);
	add_to_gap(writer->chunk);
	return writer->chunk;
}
