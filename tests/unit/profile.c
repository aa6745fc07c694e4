/* SPDX-License-Identifier: MIT */
/* Seeded properties of profiles: they survive a file, and merge alike in any order. */
#include "unit.h"

#include "base/bitset.h"
#include "profile/format.h"

#define SEEDS 40

static const char *const names[] = {
	"main",	     "-",	    "a b",	"100%",	       "%41",
	"tab\there", "new\nline\r", "\xff\xfe", "caf\xc3\xa9", "\357\273\277end",
	"#",	     "_ZN1a1bEv"
};

static uint64_t below(GRand *random, guint limit)
{
	return (uint64_t)g_rand_int_range(random, 0, (gint32)limit);
}

static const char *any_name(GRand *random)
{
	return names[below(random, G_N_ELEMENTS(names))];
}

static uint64_t any_count(GRand *random)
{
	const uint64_t counts[] = { ABSENT, 0, ABSENT - 1, g_rand_int(random), below(random, 9) };

	return counts[below(random, G_N_ELEMENTS(counts))];
}

static void add_blocks(GRand *random, struct function *function)
{
	g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(struct block));

	for (uint64_t count = 1 + below(random, 4); count; count--) {
		struct block block = { (uint32_t)below(random, 9), (uint32_t)below(random, 9) };

		g_array_append_val(blocks, block);
	}
	function_add_blocks(function, &(struct block_set){ below(random, KEPT_SHAPES),
							   function->until_ms, blocks, 0 });
}

static void add_function(GRand *random, struct profile *profile, struct run *run)
{
	const char *aliases[] = { g_rand_boolean(random) ? any_name(random) : NULL, NULL };
	struct module *module = profile_module(profile, names[below(random, 3)],
					       (enum module_kind)below(random, 3));
	struct function_name name = { any_name(random),
				      g_rand_boolean(random) ? any_name(random) : NULL,
				      aliases,
				      below(random, 3),
				      (uint32_t)below(random, 3),
				      g_rand_boolean(random) };
	struct function *function;

	if (profile_find_function(profile, module, &name))
		return;
	function = profile_function(profile, module, &name);
	function->calls = any_count(random);
	function->hits = any_count(random);
	function->first = any_count(random);
	function->recorders = 1 + (uint32_t)below(random, RECORDER_BIT(RECORDER_UNKNOWN) - 1);
	function->since_ms = function->until_ms = run->start_ms;
	if (g_rand_boolean(random))
		add_blocks(random, function);
	g_ptr_array_add(run->order, function);
	profile_add_build(profile, module,
			  (struct module_build){ any_name(random), run->start_ms });
	profile_add_edge(profile,
			 (struct call_edge){ run->order->pdata[below(random, run->order->len)],
					     function, any_count(random) });
}

static struct profile *one_run(GRand *random)
{
	struct profile *profile = profile_new();
	struct run *run = profile_add_run(
		profile,
		&(struct run){ .id = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random),
			       .weight = 1 + below(random, 5),
			       .start_ms = below(random, 20),
			       .interval_ms = 1000,
			       .intervals = below(random, 9),
			       .work = below(random, 3),
			       .recorder = (enum recorder)below(random, RECORDER_UNKNOWN + 1),
			       .attached = g_rand_boolean(random) });

	for (uint64_t count = below(random, 150); count; count--)
		add_function(random, profile, run);
	for (uint64_t interval = 0; interval < run->intervals; interval++) {
		struct function_set set = { interval, 1 + below(random, 3),
					    bitset_new(run->order->len) };

		for (guint i = 0; i < run->order->len; i++)
			if (below(random, 4))
				bitset_add(set.members, i);
		g_array_append_val(run->sets, set);
	}
	if (g_rand_boolean(random))
		profile_add_loss(profile, (struct loss){ any_name(random), 1, any_count(random) });
	profile_add_line(profile, g_rand_boolean(random) ? "later 1 2" : "much-later");
	profile_add_mark(profile, (struct mark){ any_name(random), below(random, 9),
						 below(random, 9), below(random, 9) });
	profile->run_count = 1;
	profile->attached_count = run->attached;
	profile_normalise(profile);
	return profile;
}

static struct profile *through_text(const struct profile *profile)
{
	g_autoptr(GString) text = profile_format(profile);
	g_autoptr(GError) error = NULL;
	struct profile *read = profile_parse(text, "text", &error);

	assert_string_equal(error ? error->message : "", "");
	return read;
}

static void assert_same_text(const struct profile *a, const struct profile *b)
{
	g_autoptr(GString) first = profile_format(a), second = profile_format(b);

	assert_string_equal(first->str, second->str);
}

TEST(survives_write_and_read)
{
	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(Profile) written = one_run(random);
		g_autoptr(Profile) read = through_text(written);

		assert_same_text(written, read);
		for (guint i = 0; i < written->functions->len; i++) {
			const struct function *a = written->functions->pdata[i],
					      *b = read->functions->pdata[i];

			assert_int_equal(function_compare(a, b), 0);
			assert_int_equal(g_strcmp0(a->name.file, b->name.file), 0);
			assert_true(g_strv_equal(a->name.aliases, b->name.aliases));
			assert_int_equal(a->calls, b->calls);
			assert_int_equal(a->hits, b->hits);
		}
	}
}

/* Joins two at random until one is left, sometimes through a file. */
static struct profile *reduce(guint32 seed, guint runs, guint32 grouping)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GPtrArray) parts = g_ptr_array_new();

	while (parts->len < runs)
		g_ptr_array_add(parts, one_run(random));
	g_rand_set_seed(random, grouping);
	while (parts->len > 1) {
		g_autoptr(Profile) taken =
			g_ptr_array_remove_index_fast(parts, (guint)below(random, parts->len));

		if (!below(random, 4)) {
			g_autoptr(Profile) written = taken;

			profile_normalise(written);
			taken = through_text(written);
		}
		profile_merge(parts->pdata[below(random, parts->len)], taken);
	}
	profile_normalise(parts->pdata[0]);
	return parts->pdata[0];
}

TEST(merges_alike_in_any_order_and_grouping)
{
	for (guint32 seed = 0; seed < SEEDS; seed++) {
		guint runs = seed % 10 ? 6 : 3 * KEPT_RUNS;
		g_autoptr(Profile) one_way = reduce(seed, runs, 1), another = reduce(seed, runs, 2);

		assert_same_text(one_way, another);
		assert_int_equal(one_way->run_count, runs);
		assert_int_equal(one_way->runs->len, MIN(runs, KEPT_RUNS));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(survives_write_and_read),
		cmocka_unit_test(merges_alike_in_any_order_and_grouping),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
