/* SPDX-License-Identifier: MIT */
/*
 * What was called repeats, and when it was called does not. So the times are taken
 * out, a byte for each event, and the rest is cut into phrases of 16 words. In a busy
 * loop nearly all of those have been seen before. Counting and compressing, which
 * cost cycles for every word, then need to look only at the new ones.
 */
#include "log/phrases.h"

#include <string.h>

#define CHUNK_PHRASES (CHUNK_WORDS / PHRASE_WORDS)
#define CHUNK_STEP_BYTES (CHUNK_WORDS * (1 + sizeof(uint64_t)))
#define BLOCK_STEP_BYTES (BLOCK_PHRASES * PHRASE_WORDS)
#define HASH_BITS 16
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define ONE_RETURN 1
#define PREFETCH_WORDS 2048

void phrases_init(struct phrases *phrases, bool timed)
{
	*phrases = (struct phrases){
		.distinct = g_new(struct phrase, BLOCK_PHRASES),
		.sequence = g_new(uint16_t, BLOCK_PHRASES),
		.steps = timed ? g_malloc(BLOCK_STEP_BYTES + CHUNK_STEP_BYTES) : NULL,
		.latest = g_new0(uint16_t, 1 << HASH_BITS),
	};
}

void phrases_clear(struct phrases *phrases)
{
	g_free(phrases->distinct);
	g_free(phrases->sequence);
	g_free(phrases->steps);
	g_free(phrases->latest);
}

bool phrases_are_full(const struct phrases *phrases)
{
	return phrases->length + CHUNK_PHRASES > BLOCK_PHRASES ||
	       phrases->step_bytes > BLOCK_STEP_BYTES;
}

void phrases_empty(struct phrases *phrases)
{
	phrases->distinct_count = phrases->length = 0;
	phrases->step_bytes = 0;
}

/* The factors are small enough to be part of an instruction. */
static inline uint32_t hash_of(const uint32_t *words)
{
	uint64_t hash = 0, pair;
	uint32_t factor = 1;

#pragma GCC unroll 8
	for (size_t i = 0; i < PHRASE_WORDS; i += 2) {
		memcpy(&pair, words + i, sizeof(pair));
		hash += pair * (factor & INT32_MAX);
		factor *= (uint32_t)GOLDEN_RATIO;
	}
	return (uint32_t)(hash * GOLDEN_RATIO >> (64 - HASH_BITS));
}

/* The bits in which any two words differ. Loops of this length become vector code. */
static inline uint32_t difference(const uint32_t *a, const uint32_t *b)
{
	uint32_t bits = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < PHRASE_WORDS; i++)
		bits |= a[i] ^ b[i];
	return bits;
}

static inline bool is_known_as(const struct phrases *phrases, uint16_t number,
			       const uint32_t *words)
{
	return G_LIKELY(number < phrases->distinct_count) &&
	       G_LIKELY(!difference(phrases->distinct[number].words, words));
}

/* After a collision a phrase is kept twice, which costs only space. */
static inline void add_phrase(struct phrases *phrases, const uint32_t *words)
{
	uint16_t *number = &phrases->latest[hash_of(words)];

	if (!is_known_as(phrases, *number, words)) {
		*number = (uint16_t)phrases->distinct_count++;
		memcpy(&phrases->distinct[*number], words, sizeof(struct phrase));
	}
	phrases->sequence[phrases->length++] = *number;
}

/* What equals a known phrase needs no other check. Returns the first phrase that is new. */
static const uint32_t *add_known(struct phrases *phrases, const uint32_t *words,
				 const uint32_t *end)
{
	uint16_t *next = phrases->sequence + phrases->length;

	for (; words < end; words += PHRASE_WORDS) {
		uint16_t number = phrases->latest[hash_of(words)];

		__builtin_prefetch(words + PREFETCH_WORDS);
		if (!is_known_as(phrases, number, words))
			break;
		*next++ = number;
	}
	phrases->length = (uint32_t)(next - phrases->sequence);
	return words;
}

static inline uint32_t without_time(uint32_t word)
{
	uint32_t entry = word & ~WORD_MAX_LOW;

	return entry + (entry ? 0 : ONE_RETURN);
}

static uint32_t take_time(struct phrases *phrases, uint32_t word)
{
	uint64_t ticks = word_ticks(word);

	if (!word_is_wait(word)) {
		phrases->steps[phrases->step_bytes++] = (uint8_t)ticks;
		return without_time(word);
	}
	phrases->steps[phrases->step_bytes++] = LONG_WAIT;
	memcpy(phrases->steps + phrases->step_bytes, &ticks, sizeof(ticks));
	phrases->step_bytes += sizeof(ticks);
	return 0;
}

/* Any words at all. Returns false at the first blank. */
static bool add_slowly(struct phrases *phrases, const uint32_t *words, size_t count)
{
	uint32_t phrase[PHRASE_WORDS] = { 0 };
	size_t i = 0;

	for (; i < count && !(words[i] & WORD_BLANK); i++)
		phrase[i] = phrases->steps ? take_time(phrases, words[i]) : words[i];
	if (i < count && !phrases->steps)
		phrase[i] = WORD_LOW(words[i]);
	add_phrase(phrases, phrase);
	return i == count;
}

static inline void add_timed(struct phrases *phrases, const uint32_t *words)
{
	uint32_t phrase[PHRASE_WORDS];
	uint8_t steps[PHRASE_WORDS];

	for (size_t i = 0; i < PHRASE_WORDS; i++) {
		steps[i] = (uint8_t)words[i];
		phrase[i] = without_time(words[i]);
	}
	memcpy(phrases->steps + phrases->step_bytes, steps, sizeof(steps));
	phrases->step_bytes += sizeof(steps);
	add_phrase(phrases, phrase);
}

/* The barrier keeps the compiler from reading the source again instead. */
static inline void copy_phrase(uint32_t *to, const uint32_t *from)
{
	memcpy(to, from, sizeof(struct phrase));
	__asm__("" : : "r"(to) : "memory");
}

/* The run can write the chunk meanwhile, so a phrase is copied before it is checked and kept. */
void phrases_add_chunk(struct phrases *phrases, const uint32_t *chunk)
{
	static const uint32_t zeros[PHRASE_WORDS];
	const uint32_t *const last = chunk + CHUNK_WORDS - PHRASE_WORDS;
	uint32_t words[PHRASE_WORDS];

	for (;; chunk += PHRASE_WORDS) {
		if (!phrases->steps)
			chunk = add_known(phrases, chunk, last);
		/* Another processor has just written them. */
		__builtin_prefetch(chunk + PREFETCH_WORDS);
		copy_phrase(words, chunk);
		if (chunk == last)
			break;
		if (G_UNLIKELY(difference(words, zeros) & (WORD_BLANK | WORD_SPECIAL))) {
			if (!add_slowly(phrases, words, PHRASE_WORDS))
				return;
		} else if (phrases->steps) {
			add_timed(phrases, words);
		} else {
			add_phrase(phrases, words);
		}
	}
	add_slowly(phrases, words, PHRASE_WORDS - 1); /* the last slot is no event */
}
