/* SPDX-License-Identifier: MIT */
#include "log/encode.h"

#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY /* for the number of one parameter, the same since 1.4.0 */
#include <zstd.h>

#include "base/error.h"
#include "log/phrases.h"

/* What one of the distinct phrases does to the depth, at its end and at its lowest. */
struct effect {
	int32_t rise, dip;
	uint32_t uses;
};

struct encoder {
	struct log_block head;
	struct phrases phrases;
	struct effect *effects;
	uint32_t *depths; /* before each phrase of the sequence */
	GArray *counts; /* by code */
	GArray *stack; /* codes by depth */
	GString *summary;
	ZSTD_CCtx *compressors[BLOCK_PARTS];
};

struct encoder *encoder_new(bool timed)
{
	struct encoder *encoder = g_new0(struct encoder, 1);

	phrases_init(&encoder->phrases, timed);
	encoder->effects = g_new(struct effect, BLOCK_PHRASES);
	encoder->depths = g_new(uint32_t, BLOCK_PHRASES);
	encoder->counts = g_array_new(false, true, sizeof(uint32_t));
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
	g_array_unref(encoder->counts);
	g_free(encoder->depths);
	g_free(encoder->effects);
	phrases_clear(&encoder->phrases);
	g_free(encoder);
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
	if (!encoder->head.chunks)
		encoder->head = head_of(chunk);
	encoder->head.chunks++;
	phrases_add_chunk(&encoder->phrases, words);
}

bool encoder_is_full(const struct encoder *encoder)
{
	return phrases_are_full(&encoder->phrases);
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
	struct phrases *phrases = &encoder->phrases;
	size_t start = out->len;

	g_string_set_size(out, start + sizeof(*head));
	put_part(encoder, PART_SUMMARY, encoder->summary->str, encoder->summary->len, out);
	put_part(encoder, PART_PHRASES, phrases->distinct,
		 phrases->distinct_count * sizeof(struct phrase), out);
	put_part(encoder, PART_SEQUENCE, phrases->sequence, phrases->length * sizeof(uint16_t),
		 out);
	put_part(encoder, PART_STEPS, phrases->steps, phrases->step_bytes, out);
	head->flags |= shared.flags;
	head->tick_length = shared.tick_length;
	head->unlogged = shared.unlogged;
	head->checksum = log_block_checksum(head);
	memcpy(out->str + start, head, sizeof(*head));

	*head = (struct log_block){ 0 };
	g_string_truncate(encoder->summary, 0);
	phrases_empty(phrases);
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

static struct effect effect_of(const struct phrase *phrase)
{
	struct effect effect = { 0 };

	for (size_t i = 0; i < PHRASE_WORDS; i++) {
		effect.rise -= (int32_t)WORD_LOW(phrase->words[i]);
		effect.dip = MIN(effect.dip, effect.rise);
		effect.rise += WORD_CODE(phrase->words[i]) != CODE_NONE;
	}
	return effect;
}

/* Returns from depth 0 do nothing. */
static uint32_t lowest_depth(uint32_t depth, const struct effect *effect)
{
	return (uint32_t)MAX((int32_t)depth + effect->dip, 0);
}

static void follow_depth(struct encoder *encoder)
{
	const struct phrases *phrases = &encoder->phrases;
	uint32_t depth = encoder->head.depth, low = depth;

	for (uint32_t i = 0; i < phrases->distinct_count; i++)
		encoder->effects[i] = effect_of(&phrases->distinct[i]);
	for (uint32_t i = 0; i < phrases->length; i++) {
		struct effect *effect = &encoder->effects[phrases->sequence[i]];

		effect->uses++;
		encoder->depths[i] = depth;
		depth = lowest_depth(depth, effect);
		low = MIN(low, depth);
		depth += (uint32_t)(effect->rise - effect->dip);
	}
	encoder->head.low = low;
	encoder->head.end_depth = MIN(depth, STREAM_MAX_DEPTH);
}

static void note_entries_below(struct encoder *encoder, uint32_t position, uint32_t limit)
{
	const struct phrase *phrase =
		&encoder->phrases.distinct[encoder->phrases.sequence[position]];
	uint32_t depth = encoder->depths[position];

	for (size_t i = 0; i < PHRASE_WORDS; i++) {
		uint32_t code = WORD_CODE(phrase->words[i]);

		depth -= MIN(depth, WORD_LOW(phrase->words[i]));
		if (code != CODE_NONE && depth++ < limit)
			g_array_index(encoder->stack, uint32_t, depth - 1) = code;
	}
}

/* Only a phrase that goes lower than all the later ones opens a call that stays open. */
static void find_open_calls(struct encoder *encoder)
{
	uint32_t known = encoder->head.end_depth;

	g_array_set_size(encoder->stack, known);
	for (uint32_t i = encoder->phrases.length; known > encoder->head.low && i--;) {
		uint32_t low = lowest_depth(encoder->depths[i],
					    &encoder->effects[encoder->phrases.sequence[i]]);

		if (low >= known)
			continue;
		note_entries_below(encoder, i, known);
		known = low;
	}
}

static void count_calls(struct encoder *encoder)
{
	g_autoptr(GArray) codes = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < encoder->phrases.distinct_count * PHRASE_WORDS; i++) {
		uint32_t word = encoder->phrases.distinct[i / PHRASE_WORDS].words[i % PHRASE_WORDS];
		uint32_t code = WORD_CODE(word), *calls;

		if (code == CODE_NONE || word & WORD_SPECIAL)
			continue;
		if (code >= encoder->counts->len)
			g_array_set_size(encoder->counts, code + 1);
		calls = &g_array_index(encoder->counts, uint32_t, code);
		if (!*calls)
			g_array_append_val(codes, code);
		*calls += encoder->effects[i / PHRASE_WORDS].uses;
	}
	for (guint i = 0; i < codes->len; i++) {
		uint32_t code = g_array_index(codes, uint32_t, i);
		uint32_t *calls = &g_array_index(encoder->counts, uint32_t, code);

		add_count(encoder, code, *calls);
		encoder->head.calls += *calls;
		*calls = 0;
	}
}

void encoder_finish(struct encoder *encoder, struct log_block shared, GString *out)
{
	follow_depth(encoder);
	find_open_calls(encoder);
	add_open_calls(encoder, (uint32_t *)encoder->stack->data, encoder->stack->len);
	count_calls(encoder);
	put_block(encoder, shared, out);
}

void encoder_put_gap(struct encoder *encoder, const struct chunk *after, struct gap *gap,
		     struct log_block shared, GString *out)
{
	encoder->head = head_of(after);
	encoder->head.flags = BLOCK_GAP;
	encoder->head.calls = after->lost;
	encoder->head.depth = encoder->head.low = MIN(gap->low, encoder->head.end_depth);
	add_open_calls(encoder, gap_stack(gap, gap->codes), gap->frames);
	for (uint32_t code = CODE_FIRST_EDGE; code < MIN(gap->codes, WORD_CODES); code++)
		add_count(encoder, code, gap->counts[code]);
	put_block(encoder, shared, out);
}
