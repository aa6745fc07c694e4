/* SPDX-License-Identifier: MIT */
#include "log/replay.h"

#include <string.h>

#include "base/progress.h"

#define MAX_UNSEEN_ENDS 32

struct open_call {
	struct log_call call;
	bool is_jumped;
	bool has_ended; /* though the runtime could not tell, and still has it open */
};

struct replay {
	struct log_run *run;
	struct log_sink *sink; /* NULL while calls are skipped */
	struct log_sink *wanted_sink;
	uint64_t skip;
	struct open_call *open;
	uint32_t open_count, open_room;
	uint32_t depth; /* the open calls that have not ended */
	uint64_t ticks, now_ns;
	const uint8_t *step, *steps_end;
	GString *parts[BLOCK_PARTS];
	const struct placed_block *block, *blocks_end; /* those that are not begun */
	uint32_t sequence; /* that the next should have */
	const uint16_t *phrase, *phrases_end; /* what is left of the one that is */
};

struct replay *replay_new(struct log_run *run, const struct log_thread *thread, uint64_t skip,
			  struct log_sink *sink)
{
	struct replay *replay = g_new(struct replay, 1);

	*replay = (struct replay){
		.run = run, .sink = skip ? NULL : sink, .wanted_sink = sink, .skip = skip
	};
	replay->block = &g_array_index(run->blocks, struct placed_block, thread->first_block);
	replay->blocks_end = replay->block + thread->block_count;
	if (!run->counts)
		run->counts = g_new0(struct function_count, run->names.functions->len);
	run->pass++;
	for (enum block_part part = 0; part < BLOCK_PARTS; part++)
		replay->parts[part] = g_string_new(NULL);
	return replay;
}

void replay_free(struct replay *replay)
{
	for (enum block_part part = 0; part < BLOCK_PARTS; part++)
		g_string_free(replay->parts[part], true);
	g_free(replay->open);
	g_free(replay);
}

static struct log_edge edge_of(const struct replay *replay, uint32_t code)
{
	const struct log_names *names = &replay->run->names;

	return code - CODE_FIRST_EDGE < names->edge_count ? names->edges[code - CODE_FIRST_EDGE] :
							    (struct log_edge){ 0 };
}

static uint64_t add_calls(struct replay *replay, uint32_t function, uint64_t calls)
{
	struct function_count *count = &replay->run->counts[function];

	if (count->pass != replay->run->pass)
		*count = (struct function_count){ 0, replay->run->pass };
	return count->calls += calls;
}

static inline uint64_t ns_at(const struct log_run *run, uint64_t ticks)
{
	uint64_t origin = run->header.origin_ticks, length = run->tick_length;
	uint64_t since = ticks > origin ? ticks - origin : 0, low = since & UINT32_MAX;

	/* since * length / 2^32, in halves that do not overflow. */
	return (since >> 32) * length + low * (length >> 32) + (low * (length & UINT32_MAX) >> 32);
}

uint64_t log_thread_start_ns(const struct log_run *run, const struct log_thread *thread)
{
	return ns_at(
		run,
		g_array_index(run->blocks, struct placed_block, thread->first_block).head.ticks);
}

static void set_ticks(struct replay *replay, uint64_t ticks)
{
	uint64_t ns = ns_at(replay->run, ticks);

	replay->ticks = ticks;
	replay->now_ns = MAX(replay->now_ns, ns);
}

static void take_step(struct replay *replay)
{
	uint64_t ticks = replay->ticks, wait;

	if (replay->step == replay->steps_end)
		return;
	while (*replay->step == LONG_WAIT &&
	       replay->steps_end - replay->step > 1 + (ptrdiff_t)sizeof(wait)) {
		memcpy(&wait, replay->step + 1, sizeof(wait));
		replay->step += 1 + sizeof(wait);
		ticks += wait;
	}
	set_ticks(replay, ticks + *replay->step++);
}

static void end_call(struct replay *replay, struct open_call *open)
{
	if (open->has_ended)
		return;
	open->has_ended = true;
	replay->depth--;
	if (replay->sink && replay->sink->leave)
		replay->sink->leave(replay->sink, &open->call, replay->now_ns);
}

static void close_to(struct replay *replay, uint32_t count)
{
	while (replay->open_count > count)
		end_call(replay, &replay->open[--replay->open_count]);
}

/*
 * The runtime cannot see a jump out of an inlined body into the function that holds
 * it, and stale words on the stack can hide others. DWARF names the true caller, but
 * errs where the compiler has merged code, so it is asked only about calls that jump.
 */
static void end_calls_inside(struct replay *replay, uint32_t caller)
{
	uint32_t at = replay->open_count;

	while (at &&
	       (replay->open[at - 1].has_ended || replay->open[at - 1].call.function != caller))
		if (!replay->open[--at].is_jumped || replay->open_count - at > MAX_UNSEEN_ENDS)
			return;
	for (uint32_t inner = replay->open_count; at && inner > at; inner--)
		end_call(replay, &replay->open[inner - 1]);
}

static void open_call(struct replay *replay, uint32_t code, bool is_resumed)
{
	struct log_edge edge = edge_of(replay, code);
	struct open_call *open;

	close_to(replay, STREAM_MAX_DEPTH - 1);
	if (edge.caller)
		end_calls_inside(replay, edge.caller);
	if (replay->open_count == replay->open_room) {
		replay->open_room = 2 * replay->open_room + 64;
		replay->open = g_renew(struct open_call, replay->open, replay->open_room);
	}
	open = &replay->open[replay->open_count++];
	*open = (struct open_call){ { edge.function, replay->depth++,
				      add_calls(replay, edge.function, !is_resumed), replay->now_ns,
				      is_resumed, false },
				    edge.is_jumped,
				    false };
	if (replay->sink)
		replay->sink->enter(replay->sink, &open->call);
}

static void stop_skipping(struct replay *replay)
{
	replay->sink = replay->wanted_sink;
	for (uint32_t i = 0; i < replay->open_count; i++) {
		replay->open[i].call.is_resumed = true;
		if (!replay->open[i].has_ended)
			replay->sink->enter(replay->sink, &replay->open[i].call);
	}
}

static void lose(struct replay *replay, struct log_loss loss, uint64_t resume_ticks)
{
	loss.at_ns = replay->now_ns;
	set_ticks(replay, resume_ticks);
	loss.until_ns = replay->now_ns;
	if (replay->sink && replay->sink->lose)
		replay->sink->lose(replay->sink, &loss);
}

static void set_depth(struct replay *replay, uint32_t depth)
{
	close_to(replay, depth);
	while (replay->open_count < MIN(depth, STREAM_MAX_DEPTH - 1))
		open_call(replay, CODE_NONE, true);
}

static void play_word(struct replay *replay, uint32_t word)
{
	for (uint32_t returns = WORD_LOW(word); returns; returns--) {
		take_step(replay);
		if (replay->open_count)
			close_to(replay, replay->open_count - 1);
	}
	if (WORD_CODE(word) < CODE_FIRST_EDGE)
		return;
	take_step(replay);
	if (G_UNLIKELY(!replay->sink) && !(word & WORD_SPECIAL) && !replay->skip--)
		stop_skipping(replay);
	open_call(replay, WORD_CODE(word), word & WORD_SPECIAL);
}

static bool read_events(struct replay *replay, const struct placed_block *block)
{
	const GString *sequence = replay->parts[PART_SEQUENCE];
	bool is_sound;

	for (enum block_part part = PART_PHRASES; part <= PART_STEPS; part++)
		if (!log_read_part(replay->run, block, part, replay->parts[part]))
			return false;
	is_sound = sequence->len <= BLOCK_PHRASES * sizeof(uint16_t);
	for (size_t i = 0; is_sound && i < sequence->len / sizeof(uint16_t); i++)
		is_sound = ((const uint16_t *)(const void *)sequence->str)[i] <
			   replay->parts[PART_PHRASES]->len / sizeof(struct phrase);
	if (!is_sound)
		log_run_set_damaged(replay->run, block);
	return is_sound;
}

static void begin_events(struct replay *replay, const struct log_block *head)
{
	replay->phrase = (const void *)replay->parts[PART_SEQUENCE]->str;
	replay->phrases_end = replay->phrase + replay->parts[PART_SEQUENCE]->len / sizeof(uint16_t);
	replay->step = (const uint8_t *)replay->parts[PART_STEPS]->str;
	replay->steps_end = replay->step + replay->parts[PART_STEPS]->len;
	set_ticks(replay, head->ticks);
	set_depth(replay, head->depth);
}

static void play_phrase(struct replay *replay)
{
	const struct phrase *phrases = (const void *)replay->parts[PART_PHRASES]->str;
	const uint32_t *words = phrases[*replay->phrase++].words;

	for (size_t i = 0; i < PHRASE_WORDS && !replay->wanted_sink->is_done; i++)
		play_word(replay, words[i]);
}

/* Returns how many calls it counted. */
static uint64_t count_summary(struct replay *replay, const struct placed_block *block)
{
	GString *summary = replay->parts[PART_SUMMARY];
	size_t start = (block->head.end_depth - block->head.low) * sizeof(uint32_t);
	uint64_t counted = 0;

	if (!log_read_part(replay->run, block, PART_SUMMARY, summary) || summary->len < start) {
		log_run_set_damaged(replay->run, block);
		g_string_truncate(summary, 0);
	}
	for (size_t at = start; at + sizeof(struct code_count) <= summary->len;
	     at += sizeof(struct code_count)) {
		const struct code_count *count = (const void *)(summary->str + at);
		uint64_t calls = (uint64_t)count->calls_high << 32 | count->calls_low;

		add_calls(replay, edge_of(replay, count->code).function, calls);
		counted += calls;
	}
	return counted;
}

/* `resume_ticks` is when the log goes on, which is all that is known of the calls left open. */
static void play_summary(struct replay *replay, const struct placed_block *block,
			 uint64_t resume_ticks, bool is_lost)
{
	const struct log_block *head = &block->head;
	const GString *summary = replay->parts[PART_SUMMARY];
	uint64_t counted = count_summary(replay, block);

	set_depth(replay, head->low);
	if (is_lost)
		lose(replay,
		     (struct log_loss){ .calls = head->calls,
					.is_damage = !(head->flags & BLOCK_GAP),
					.is_counted = counted >= head->calls },
		     resume_ticks);
	set_ticks(replay, resume_ticks);
	for (uint32_t i = 0; summary->len && i < head->end_depth - head->low; i++)
		open_call(replay, ((const uint32_t *)(const void *)summary->str)[i], true);
}

static void begin_block(struct replay *replay)
{
	const struct placed_block *block = replay->block++;
	const struct log_block *head = &block->head;
	uint64_t next_ticks = replay->block < replay->blocks_end ? replay->block->head.ticks : 0;

	/* Only a reader that raced with the thread, or damage, leaves such a hole. */
	if (head->sequence != replay->sequence && !(head->flags & BLOCK_GAP))
		lose(replay, (struct log_loss){ .is_damage = true }, head->ticks);
	replay->sequence = head->sequence + head->chunks;
	if (head->flags & BLOCK_GAP) {
		play_summary(replay, block, next_ticks, true);
		return;
	}
	if (!replay->sink && head->calls && replay->skip >= head->calls) {
		replay->skip -= head->calls;
		play_summary(replay, block, next_ticks, false);
	} else if (read_events(replay, block)) {
		begin_events(replay, head);
	} else {
		play_summary(replay, block, next_ticks, true);
	}
	progress_advance(head->calls);
}

static void finish_thread(struct replay *replay, struct log_sink *sink)
{
	g_autoptr(GArray) functions = g_array_new(false, false, sizeof(uint32_t));

	if (!replay->sink)
		stop_skipping(replay);
	for (uint32_t i = 0; i < replay->open_count; i++) {
		replay->open[i].call.is_unfinished = true;
		if (!replay->open[i].has_ended)
			g_array_append_val(functions, replay->open[i].call.function);
	}
	if (sink->end && !sink->is_done)
		sink->end(sink, functions);
	close_to(replay, 0);
}

bool replay_step(struct replay *replay)
{
	if (replay->wanted_sink->is_done ||
	    (replay->phrase == replay->phrases_end && replay->block == replay->blocks_end)) {
		finish_thread(replay, replay->wanted_sink);
		return false;
	}
	if (replay->phrase == replay->phrases_end)
		begin_block(replay);
	else
		play_phrase(replay);
	return true;
}

void replay_finish(struct replay *replay)
{
	while (replay_step(replay))
		continue;
	replay_free(replay);
}

void log_replay(struct log_run *run, const struct log_thread *thread, uint64_t skip,
		struct log_sink *sink)
{
	replay_finish(replay_new(run, thread, skip, sink));
}
