/* SPDX-License-Identifier: MIT */
#include "count/edge.h"

#include "count/clock.h"
#include "count/log/log.h"
#include "count/module.h"
#include "count/registered.h"
#include "count/thread-counters.h"
#include "record/registry.h"

/* Every one of the first intervals is sampled, then this many for each doubling of their number. */
#define ALL_SAMPLED_BITS 8
#define SAMPLES_PER_DOUBLING_BITS 6

static void *find_or_add(const struct cell_key *key, enum cell_need need)
{
	struct cell *cell = registry_find(key);

	if (cell)
		return cell;
	cell = record_allocate(key->size, need);
	return cell ? registry_add(key, cell) : NULL;
}

/* It joins its function's list first: one that then loses a race just has no calls. */
static struct edge_cell *add_edge(const struct cell_key *key, struct function_cell *function)
{
	struct edge_cell *edge = record_allocate(sizeof(*edge), CELL_ESSENTIAL);

	if (!edge)
		return NULL;
	edge->number = fetch_add(&record.run->edge_count, 1);
	do
		edge->previous = load(&function->last_edge);
	while (!compare_swap(&function->last_edge, edge->previous, record_unit_of(edge)));
	return registry_add(key, &edge->cell);
}

static struct function_cell *native_function(const struct call *call, const uint64_t places[])
{
	struct cell_key key = { CELL_FUNCTION,
				sizeof(struct function_cell),
				{ [FUNCTION_MODULE] = PLACE_MODULE(places[EDGE_SITE]),
				  [FUNCTION_PLACE] = places[EDGE_FUNCTION],
				  [FUNCTION_CHECK] =
					  call->function == CALL_BY_SITE ? FUNCTION_BY_SITE : 0 } };

	return find_or_add(&key, CELL_ESSENTIAL);
}

struct target {
	struct edge_cell *edge;
	struct function_cell *function;
	bool is_lasting; /* false if the same call may later mean another edge */
};

static struct target target_of(const struct call *call)
{
	struct cell_key key = { .kind = CELL_EDGE, .size = sizeof(struct edge_cell) };
	int err = call->function == CALL_BY_ID ? 0 : module_place_call(call, key.words);
	struct target target = { .is_lasting = true };

	if (!err)
		target.function =
			call->function == CALL_BY_ID ?
				registered_find_or_unknown(call->site, &target.is_lasting) :
				native_function(call, key.words);
	if (target.function) {
		key.words[EDGE_FUNCTION] = record_unit_of(target.function);
		target.edge = load(&target.function->last_edge) ? registry_find(&key) : NULL;
	}
	if (target.function && !target.edge)
		target.edge = add_edge(&key, target.function);
	if (!target.edge)
		record_lose(1, err == -ENOENT ? LOSS_NO_MODULE : record_shortage());
	return target;
}

/* A thread that read the clock a while ago is still in the hook, so its call is in the latest. */
static uint64_t tally_advance(shared64 *tally, uint32_t interval)
{
	for (;;) {
		uint64_t old = load(tally), new = TALLY(TALLY_COUNT(old) + 1, interval);

		if (TALLY_COUNT(old) && TALLY_LATEST(old) >= interval)
			return old;
		if (compare_swap(tally, old, new))
			return new;
	}
}

static uint32_t sample_stride(uint32_t ordinal)
{
	if (ordinal < 1u << ALL_SAMPLED_BITS)
		return 1;
	return 1u << (31 - __builtin_clz(ordinal) - SAMPLES_PER_DOUBLING_BITS);
}

static void sample_edge(const struct edge_cell *edge, uint64_t intervals)
{
	uint32_t ordinal = TALLY_COUNT(intervals) - 1, stride = sample_stride(ordinal);
	struct cell_key key = {
		CELL_SAMPLE,
		sizeof(struct sample_cell),
		{ [SAMPLE_BLOCK] = edge->number / EDGES_PER_SAMPLE, [SAMPLE_ORDINAL] = ordinal }
	};
	uint32_t bit = edge->number % EDGES_PER_SAMPLE;
	struct sample_cell *sample;

	/* A fixed place in each stretch could fall into step with a periodic workload. */
	if ((ordinal ^ record_mix(0, ordinal & -stride) >> 32) & (stride - 1))
		return;
	sample = registry_find(&key);
	if (!sample) {
		sample = record_allocate(sizeof(*sample), CELL_OPTIONAL);
		if (!sample)
			return;
		sample->interval = TALLY_LATEST(intervals);
		sample->stride = stride;
		sample = registry_add(&key, &sample->cell);
	}
	if (!(load(&sample->bits[bit / 32]) & 1u << bit % 32))
		__atomic_fetch_or(&sample->bits[bit / 32], 1u << bit % 32, __ATOMIC_RELAXED);
}

static void note_interval(const struct target *target, uint32_t interval)
{
	uint64_t intervals = tally_advance(&record.header->intervals, interval);

	tally_advance(&target->function->hits, TALLY_LATEST(intervals));
	sample_edge(target->edge, intervals);
}

static struct cell_key counters_key(const struct edge_cell *edge, uint32_t counter_set)
{
	return (struct cell_key){ CELL_COUNTERS,
				  sizeof(struct counters_cell) +
					  (log_is_on() ? LOG_NOTES_BYTES : 0),
				  { [COUNTERS_BLOCK] = edge->number / COUNTERS_PER_CELL,
				    [COUNTERS_SET] = counter_set } };
}

static struct counter *counter_of(const struct edge_cell *edge, uint32_t counter_set)
{
	struct cell_key key = counters_key(edge, counter_set);
	struct counters_cell *cell = find_or_add(&key, CELL_OPTIONAL);

	return cell ? &cell->counters[edge->number % COUNTERS_PER_CELL] : NULL;
}

static void cache_counter(const struct call *call, const struct edge_cell *edge, uint64_t deadline)
{
	struct call_cache *cache = thread_counters_acquire();
	struct counter *counter;
	uint32_t set;

	cache = cache ? thread_counters_make_room(cache) : NULL;
	set = cache && call_cache_enable(cache) ? load(&cache->counter_set) : 0;
	counter = set ? counter_of(edge, set) : NULL;
	if (!counter)
		return;
	if (log_is_on())
		*log_note_of(counter) = (struct log_note){ .word = log_word_of(edge) };
	counter->key = call_key(call);
	counter->caller = call->caller;
	store(counter_deadline(counter), deadline);
	call_cache_insert(cache, call, counter);
	/* A signal handler has forked, and this is the child with its parent's counter. */
	if (load(&cache->counter_set) != set)
		store(&cache->mask, 0);
}

void edge_count(const struct call *call)
{
	struct target target = target_of(call);
	struct edge_cell *edge = target.edge;
	struct interval now;

	if (!edge)
		return;
	now = clock_read_interval();
	note_interval(&target, now.number);
	fetch_add(&edge->calls, 1);
	if (target.is_lasting)
		cache_counter(call, edge, now.deadline);
	if (log_is_on()) {
		thread_counters_acquire();
		log_enter(call, &(struct log_note){ .word = log_word_of(edge) });
	}
}

uint64_t edge_calls_of(const struct function_cell *function)
{
	uint32_t unit = load(&function->last_edge), passed = 0;
	const struct edge_cell *edge;
	uint64_t calls = 0;

	/* `passed` is the unit of an earlier step, which only a damaged list comes back to. */
	for (uint32_t step = 1; unit != passed && (edge = record_cell_at(unit, sizeof(*edge)));
	     step++) {
		passed = step & (step - 1) ? passed : unit;
		calls += load(&edge->calls);
		for (uint32_t counter_set = 1; counter_set <= thread_counters_sets_used();
		     counter_set++) {
			struct cell_key key = counters_key(edge, counter_set);
			const struct counters_cell *cell = registry_find(&key);

			calls += cell ? load(&cell->counters[edge->number % COUNTERS_PER_CELL]
						      .calls) :
					0;
		}
		unit = load(&edge->previous);
	}
	return calls;
}
