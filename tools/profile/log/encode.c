/* SPDX-License-Identifier: MIT */
/*
 * What was called repeats, and when it was called does not. So a timed chunk is
 * split into the words of an untimed one, which zstd finds long matches in, and
 * a byte for each step in time, which it only has to give short codes.
 */
#include "profile/log/encode.h"

#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY /* for the number of one parameter, the same since 1.4.0 */
#include <zstd.h>

#include "base/error.h"

#define BLOCK_WORDS (64 * CHUNK_WORDS)
#define MAX_CHUNK_STEP_BYTES (CHUNK_WORDS * (1 + sizeof(uint64_t)))
#define BLOCK_STEP_BYTES (2 * BLOCK_WORDS)

/* The words of one chunk. */
struct stretch {
	uint32_t start, count;
	uint32_t depth, low;
};

struct encoder {
	bool timed;
	struct log_block head;
	uint32_t *words, word_count;
	uint8_t *steps;
	size_t step_bytes;
	GArray *stretches;
	GArray *counts; /* by code */
	GArray *stack; /* codes by depth */
	GString *summary;
	ZSTD_CCtx *compressors[BLOCK_PARTS];
};

struct encoder *encoder_new(bool timed)
{
	struct encoder *encoder = g_new0(struct encoder, 1);

	encoder->timed = timed;
	encoder->words = g_new(uint32_t, BLOCK_WORDS + CHUNK_WORDS + 1);
	encoder->steps = timed ? g_malloc(BLOCK_STEP_BYTES + MAX_CHUNK_STEP_BYTES) : NULL;
	encoder->counts = g_array_new(false, true, sizeof(uint32_t));
	encoder->stretches = g_array_new(false, false, sizeof(struct stretch));
	encoder->stack = g_array_new(false, true, sizeof(uint32_t));
	encoder->summary = g_string_new(NULL);
	for (enum block_part part = 0; part < BLOCK_PARTS; part++) {
		encoder->compressors[part] = ZSTD_createCCtx();
		ZSTD_CCtx_setParameter(encoder->compressors[part], ZSTD_c_compressionLevel, 1);
	}
	/* Matches among the steps are chance. This all but skips the search, and keeps Huffman. */
	ZSTD_CCtx_setParameter(encoder->compressors[PART_STEPS], ZSTD_c_compressionLevel, -1000);
	ZSTD_CCtx_setParameter(encoder->compressors[PART_STEPS], ZSTD_c_minMatch, 7);
	ZSTD_CCtx_setParameter(encoder->compressors[PART_STEPS], ZSTD_c_literalCompressionMode, 1);
	return encoder;
}

void encoder_free(struct encoder *encoder)
{
	if (!encoder)
		return;
	for (enum block_part part = 0; part < BLOCK_PARTS; part++)
		ZSTD_freeCCtx(encoder->compressors[part]);
	g_string_free(encoder->summary, true);
	g_array_unref(encoder->stack);
	g_array_unref(encoder->stretches);
	g_array_unref(encoder->counts);
	g_free(encoder->steps);
	g_free(encoder->words);
	g_free(encoder);
}

static uint32_t copy_untimed(const uint32_t *words, uint32_t *out)
{
	uint32_t count = CHUNK_WORDS - 1;

	if (words[count - 1] & WORD_BLANK)
		for (count = 0; count < CHUNK_WORDS - 1 && !(words[count] & WORD_BLANK);)
			count++;
	memcpy(out, words, count * sizeof(*words));
	out[count] = WORD_LOW(words[count]);
	return count + (out[count] != 0);
}

/* Whether an entry or a return comes next is hard to predict, so nothing branches on it. */
static uint32_t split_timed(struct encoder *encoder, const uint32_t *words, uint32_t *out)
{
	uint8_t *steps = encoder->steps + encoder->step_bytes;
	uint32_t *next = out, pending = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < CHUNK_WORDS - 1; i++) {
		uint32_t word = words[i], is_complete;

		if (G_UNLIKELY(word >= WORD_SPECIAL)) {
			uint64_t wait = word_ticks(word);

			if (word & WORD_BLANK)
				break;
			if (word_is_wait(word)) {
				*steps = LONG_WAIT;
				steps = mempcpy(steps + 1, &wait, sizeof(wait));
				continue;
			}
		}
		*steps++ = (uint8_t)word;
		pending += (word & ~WORD_MAX_LOW) + (word <= WORD_MAX_LOW);
		*next = pending;
		is_complete = pending >= WORD_MAX_LOW;
		next += is_complete;
		pending &= is_complete - 1;
	}
	encoder->step_bytes = (size_t)(steps - encoder->steps);
	*next = pending;
	return (uint32_t)(next - out) + (pending != 0);
}

/* Returns the depth after the stretch. Notes its least depth, and the open calls below `limit`. */
static uint32_t follow_depth(struct encoder *encoder, struct stretch *stretch, uint32_t limit)
{
	uint32_t depth = stretch->low = stretch->depth;

	for (uint32_t i = stretch->start; i < stretch->start + stretch->count; i++) {
		uint32_t word = encoder->words[i];

		depth -= MIN(depth, WORD_LOW(word));
		stretch->low = MIN(stretch->low, depth);
		if (WORD_CODE(word) < CODE_FIRST_EDGE)
			continue;
		if (depth < limit)
			g_array_index(encoder->stack, uint32_t, depth) = WORD_CODE(word);
		depth++;
	}
	return MIN(depth, STREAM_MAX_DEPTH);
}

/* The bits that any of the words has. In lanes, so that the compiler uses vectors. */
static uint32_t all_bits(const uint32_t *words, uint32_t count)
{
	uint32_t lanes[8] = { 0 }, bits = 0, i = 0;

	for (; i + 8 <= count; i += 8)
		for (size_t lane = 0; lane < 8; lane++)
			lanes[lane] |= words[i + lane];
	for (; i < count; i++)
		bits |= words[i];
	for (size_t lane = 0; lane < 8; lane++)
		bits |= lanes[lane];
	return bits;
}

/* Nearly every word is a call, and this loop is where the time goes, so it takes them all to be. */
static uint32_t count_calls(struct encoder *encoder, struct stretch *stretch)
{
	const uint32_t *words = encoder->words + stretch->start, *end = words + stretch->count;
	uint32_t bits = all_bits(words, stretch->count), *counts;
	int32_t depth = (int32_t)stretch->depth, low = depth;

	g_array_set_size(encoder->counts,
			 MAX(encoder->counts->len, WORD_CODE(bits) + CODE_FIRST_EDGE));
	counts = (uint32_t *)encoder->counts->data;
	counts[CODE_NONE] = 0;
	if (bits & (WORD_BLANK | WORD_SPECIAL)) {
		for (; words < end; words++)
			counts[WORD_CODE(*words)] += !(*words & WORD_SPECIAL);
		return follow_depth(encoder, stretch, 0);
	}
	/* The returns that end a chunk have a word to themselves. */
	end -= words < end && !WORD_CODE(end[-1]);
#pragma GCC unroll 4
	for (; words < end; words++) {
		uint32_t word = *words;

		counts[word >> 8]++;
		depth -= (int32_t)WORD_LOW(word);
		low = MIN(low, depth);
		depth++;
	}
	if (words < encoder->words + stretch->start + stretch->count)
		depth -= (int32_t)WORD_LOW(*words);
	if (counts[CODE_NONE] || MIN(low, depth) < 0)
		return follow_depth(encoder, stretch, 0);
	stretch->low = (uint32_t)MIN(low, depth);
	return MIN((uint32_t)depth, STREAM_MAX_DEPTH);
}

static struct log_block head_of(const struct chunk *chunk)
{
	uint32_t depth = MIN(chunk->depth, STREAM_MAX_DEPTH);

	return (struct log_block){ .thread = chunk->thread,
				   .pid = chunk->pid,
				   .tid = chunk->tid,
				   .sequence = chunk->sequence,
				   .depth = depth,
				   .low = depth,
				   .end_depth = depth,
				   .ticks = chunk->ticks };
}

void encoder_add(struct encoder *encoder, const struct chunk *chunk, const uint32_t *words)
{
	uint32_t *out = encoder->words + encoder->word_count;
	struct stretch stretch = { .start = encoder->word_count };

	if (!encoder->head.chunks)
		encoder->head = head_of(chunk);
	stretch.depth = encoder->head.end_depth;
	stretch.count =
		encoder->timed ? split_timed(encoder, words, out) : copy_untimed(words, out);
	encoder->head.end_depth = count_calls(encoder, &stretch);
	encoder->head.low = MIN(encoder->head.low, stretch.low);
	encoder->head.chunks++;
	encoder->word_count += stretch.count;
	g_array_append_val(encoder->stretches, stretch);
}

bool encoder_is_full(const struct encoder *encoder)
{
	return encoder->word_count > BLOCK_WORDS || encoder->step_bytes > BLOCK_STEP_BYTES;
}

void encoder_put_head(struct log_block head, GString *out)
{
	head.checksum = log_block_checksum(&head);
	g_string_append_len(out, (const char *)&head, sizeof(head));
}

static void put_part(struct encoder *encoder, enum block_part part, const void *bytes, size_t size,
		     GString *out)
{
	size_t start = out->len, room = ZSTD_compressBound(size), packed;

	if (!size)
		return;
	g_string_set_size(out, start + room);
	packed = ZSTD_compress2(encoder->compressors[part], out->str + start, room, bytes, size);
	if (ZSTD_isError(packed)) /* it has the room, so it lacks memory */
		g_error("cannot compress: %s", ZSTD_getErrorName(packed));
	g_string_truncate(out, start + packed);
	encoder->head.sizes[part] = (uint32_t)packed;
	encoder->head.checksums[part] = log_checksum(out->str + start, packed);
}

static void put_block(struct encoder *encoder, struct log_block shared, GString *out)
{
	struct log_block *head = &encoder->head;
	size_t start = out->len;

	g_string_set_size(out, start + sizeof(*head));
	put_part(encoder, PART_SUMMARY, encoder->summary->str, encoder->summary->len, out);
	put_part(encoder, PART_WORDS, encoder->words, encoder->word_count * sizeof(uint32_t), out);
	put_part(encoder, PART_STEPS, encoder->steps, encoder->step_bytes, out);
	head->flags |= shared.flags;
	head->tick_length = shared.tick_length;
	head->unlogged = shared.unlogged;
	head->checksum = log_block_checksum(head);
	memcpy(out->str + start, head, sizeof(*head));

	*head = (struct log_block){ 0 };
	g_string_truncate(encoder->summary, 0);
	encoder->word_count = 0;
	encoder->step_bytes = 0;
}

static void add_count(struct encoder *encoder, uint32_t code, uint64_t calls)
{
	struct code_count count = { code, (uint32_t)calls, (uint32_t)(calls >> 32) };

	if (calls)
		g_string_append_len(encoder->summary, (const char *)&count, sizeof(count));
}

static void add_open_calls(struct encoder *encoder, const uint32_t *stack, uint32_t size)
{
	for (uint32_t depth = encoder->head.low; depth < encoder->head.end_depth; depth++)
		g_string_append_len(encoder->summary,
				    (const char *)&(uint32_t){ depth < size ? stack[depth] : 0 },
				    sizeof(uint32_t));
}

/* Only a stretch that goes lower than all the later ones opens a call that stays open. */
static void find_open_calls(struct encoder *encoder)
{
	uint32_t known = encoder->head.end_depth;

	g_array_set_size(encoder->stack, known);
	for (guint i = encoder->stretches->len; i--;) {
		struct stretch *stretch = &g_array_index(encoder->stretches, struct stretch, i);

		if (stretch->low >= known)
			continue;
		follow_depth(encoder, stretch, known);
		known = stretch->low;
	}
	g_array_set_size(encoder->stretches, 0);
}

void encoder_finish(struct encoder *encoder, struct log_block shared, GString *out)
{
	bool by_words = encoder->word_count < encoder->counts->len;

	find_open_calls(encoder);
	add_open_calls(encoder, (uint32_t *)encoder->stack->data, encoder->stack->len);
	for (uint32_t i = 0; i < MIN(encoder->word_count, encoder->counts->len); i++) {
		uint32_t code = by_words ? WORD_CODE(encoder->words[i]) : i;
		uint32_t *calls = &g_array_index(encoder->counts, uint32_t, code);

		if (code < CODE_FIRST_EDGE)
			continue;
		add_count(encoder, code, *calls);
		encoder->head.calls += *calls;
		*calls = 0;
	}
	put_block(encoder, shared, out);
}

void encoder_put_gap(struct encoder *encoder, const struct chunk *after, struct gap *gap,
		     struct log_block shared, GString *out)
{
	encoder->head = head_of(after);
	encoder->head.flags = BLOCK_GAP;
	encoder->head.calls = after->lost;
	encoder->head.depth = encoder->head.low = MIN(gap->low, encoder->head.end_depth);
	add_open_calls(encoder, gap_stack(gap), gap->frames);
	for (uint32_t code = CODE_FIRST_EDGE; code < MIN(gap->codes, WORD_CODES); code++)
		add_count(encoder, code, gap->counts[code]);
	put_block(encoder, shared, out);
}
