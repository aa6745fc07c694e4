/* SPDX-License-Identifier: MIT */
/*
 * A dropped chunk is added to the gap before it, which then passes to the chunk
 * after. So the log still has the right depth, open calls and counts from there.
 */
#include "count/log/drop.h"

#include "count/log/pool.h"
#include "record/record.h"

#define KEPT_CHUNKS 3

static struct gap *gap_at(uint32_t number)
{
	return (struct gap *)chunk_words(number);
}

/* The tool may have taken it, and another thread may have it by now. */
static bool is_own(uint32_t number, const struct chunk *last, uint32_t *tag)
{
	const struct chunk *chunk = number ? chunk_at(number) : NULL;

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
		uint32_t previous = chunk_at(oldest)->previous;

		if (!is_own(previous, last, &tag) || chunk_at(previous)->sequence != sequence - 1)
			return oldest;
		oldest = previous;
	}
}

static void replace_gap(struct chunk *chunk, uint32_t number, const struct gap *shape)
{
	struct gap *gap = gap_at(number), *old = chunk->gap ? gap_at(chunk->gap) : NULL;
	uint32_t old_number = chunk->gap;

	*gap = *shape;
	for (uint32_t i = 0; i < gap->codes; i++)
		gap->counts[i] = old && i < old->codes ? old->counts[i] : 0;
	for (uint32_t i = 0; i < gap->frames; i++)
		gap_stack(gap)[i] = old && i < old->frames ? gap_stack(old)[i] : CODE_NONE;
	for (uint32_t i = 0; i < gap->chunks; i++)
		chunk_at(number + i)->tag = CHUNK_GAP;
	store(&chunk->gap, number);
	for (uint32_t i = old ? old->chunks : 0; i--;)
		stream_free_chunk(pool.header, old_number + i);
}

/* Without the room, only the number of lost calls is kept. */
static void widen_gap(struct chunk *chunk)
{
	const struct gap *old = chunk->gap ? gap_at(chunk->gap) : NULL;
	uint32_t codes = load(&record.run->edge_count) + CODE_FIRST_EDGE;
	uint32_t frames = open_calls.capacity, number;
	struct gap shape = { 0, codes + codes / 2, frames,
			     old	 ? old->low :
			     chunk->lost ? 0 :
					   chunk->depth };

	if (old && old->codes >= codes && old->frames >= frames)
		return;
	shape.chunks = (uint32_t)(gap_bytes(shape.codes, frames) / CHUNK_BYTES + 1);
	number = pool_take_row(shape.chunks);
	if (!number && shape.chunks == 1)
		number = pool_take(true);
	if (number)
		replace_gap(chunk, number, &shape);
}

static void add_to_gap(uint32_t number)
{
	struct chunk *chunk = chunk_at(number);
	struct gap nowhere = { 0 };

	widen_gap(chunk);
	gap_add_chunk(chunk->gap ? gap_at(chunk->gap) : &nowhere, chunk, chunk_words(number),
		      pool.timed);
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
