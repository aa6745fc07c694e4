/* SPDX-License-Identifier: MIT */
/*
 * Puts together what is needed together.
 *
 * Each group starts as a cluster. Joining two makes every run or interval that
 * needs either bring in both, and the bytes that it did not need are waste. So
 * the pair that wastes least is joined, again and again, the more needed one
 * in front. Finding that pair is quadratic, so while there are many clusters
 * only those in a short stretch of like signatures are compared.
 */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "layout/groups.h"
#include "layout/strategy.h"

#define FEW_CLUSTERS 1024
#define LEAST_STRETCH 32
#define PAIRS_PER_ROUND (1u << 21)

struct cluster {
	struct signature signature; /* of all its groups */
	double weight; /* of that signature */
	double bytes;
	double used; /* the bytes of it that a need uses, on average */
	uint32_t head, tail; /* of a list of groups */
	uint32_t partner; /* in its stretch; NONE once it is part of another */
	double waste; /* of joining its partner */
};

struct clustering {
	const struct grouping *grouping;
	uint32_t *next; /* by group */
};

static const struct group *group_at(const struct grouping *grouping, uint32_t index)
{
	return &g_array_index(grouping->groups, struct group, index);
}

static double weight_of(const struct grouping *grouping, uint32_t group)
{
	const struct signature *signature = &group_at(grouping, group)->signature;

	return grouping_weight(grouping, signature, signature);
}

static double waste_of(const struct grouping *grouping, const struct cluster *a,
		       const struct cluster *b)
{
	double both = grouping_weight(grouping, &a->signature, &b->signature);

	return (both - a->weight) * a->bytes + (both - b->weight) * b->bytes;
}

/* Within a page the order costs nothing, and the most needed code may as well lead. */
static uint32_t interleave(struct clustering *clustering, uint32_t a, uint32_t b, uint32_t *tail)
{
	uint32_t head = NONE, *link = &head;

	while (a != NONE || b != NONE) {
		bool take_a =
			b == NONE || (a != NONE && weight_of(clustering->grouping, a) >=
							   weight_of(clustering->grouping, b));
		uint32_t *taken = take_a ? &a : &b;

		*tail = *link = *taken;
		link = &clustering->next[*taken];
		*taken = *link;
	}
	*link = NONE;
	return head;
}

static void join(struct clustering *clustering, struct cluster *into, struct cluster *from)
{
	if (into->bytes + from->bytes <= PAGE_BYTES) {
		into->head = interleave(clustering, into->head, from->head, &into->tail);
	} else if (into->used / into->bytes >= from->used / from->bytes) {
		clustering->next[into->tail] = from->head;
		into->tail = from->tail;
	} else {
		clustering->next[from->tail] = into->head;
		into->head = from->head;
	}
	for (size_t i = 0; i < SIGNATURE_WORDS; i++)
		into->signature.words[i] |= from->signature.words[i];
	into->weight = grouping_weight(clustering->grouping, &into->signature, &into->signature);
	into->bytes += from->bytes;
	into->used += from->used;
	from->partner = NONE;
}

/* Also offers this cluster to the others. */
static void find_partner(const struct grouping *grouping, struct cluster *stretch, uint32_t from,
			 uint32_t count, uint32_t index)
{
	struct cluster *cluster = &stretch[index];

	for (uint32_t i = from; i < count; i++) {
		double waste;

		if (i == index || stretch[i].partner == NONE)
			continue;
		waste = waste_of(grouping, cluster, &stretch[i]);
		if (waste < cluster->waste) {
			cluster->waste = waste;
			cluster->partner = i;
		}
		if (waste < stretch[i].waste) {
			stretch[i].waste = waste;
			stretch[i].partner = index;
		}
	}
}

static void find_partner_again(const struct grouping *grouping, struct cluster *stretch,
			       uint32_t count, uint32_t index)
{
	stretch[index].waste = INFINITY;
	find_partner(grouping, stretch, 0, count, index);
}

/* A cluster whose partner has changed looks again only when its turn comes. */
static struct cluster *best_pair(const struct grouping *grouping, struct cluster *stretch,
				 uint32_t count)
{
	for (;;) {
		struct cluster *best = stretch;

		for (uint32_t i = 1; i < count; i++)
			if (best->partner == NONE ||
			    (stretch[i].partner != NONE && stretch[i].waste < best->waste))
				best = &stretch[i];
		if (stretch[best->partner].partner != NONE &&
		    waste_of(grouping, best, &stretch[best->partner]) <= best->waste + 1e-6)
			return best;
		find_partner_again(grouping, stretch, count, (uint32_t)(best - stretch));
	}
}

static void reduce_stretch(struct clustering *clustering, struct cluster *stretch, uint32_t count,
			   uint32_t target)
{
	for (uint32_t i = 0; i < count; i++) {
		stretch[i].partner = i;
		stretch[i].waste = INFINITY;
	}
	for (uint32_t i = 0; i < count; i++)
		find_partner(clustering->grouping, stretch, i + 1, count, i);
	for (uint32_t left = count; left > target; left--) {
		struct cluster *best = best_pair(clustering->grouping, stretch, count);

		join(clustering, best, &stretch[best->partner]);
		find_partner_again(clustering->grouping, stretch, count,
				   (uint32_t)(best - stretch));
	}
}

/* Returns how many clusters are left. */
static uint32_t reduce(struct clustering *clustering, struct cluster *clusters, uint32_t count)
{
	uint32_t kept = 0, stretch = CLAMP(PAIRS_PER_ROUND / count, LEAST_STRETCH, FEW_CLUSTERS);

	if (count <= FEW_CLUSTERS)
		reduce_stretch(clustering, clusters, count, 1);
	for (uint32_t start = 0; count > FEW_CLUSTERS && start < count; start += stretch)
		reduce_stretch(clustering, clusters + start, MIN(stretch, count - start),
			       stretch / 2);
	for (uint32_t i = 0; i < count; i++)
		if (clusters[i].partner != NONE)
			clusters[kept++] = clusters[i];
	return kept;
}

static GArray *order_groups(const struct grouping *grouping)
{
	uint32_t count = grouping->groups->len;
	g_autofree struct cluster *clusters = g_new0(struct cluster, count + 1);
	g_autofree uint32_t *next = g_new0(uint32_t, count + 1);
	struct clustering clustering = { grouping, next };
	GArray *order = g_array_new(false, false, sizeof(uint32_t));

	for (uint32_t i = 0; i < count; i++) {
		const struct group *group = group_at(grouping, i);
		double weight = weight_of(grouping, i), bytes = (double)group->bytes;

		clusters[i] = (struct cluster){ .signature = group->signature,
						.weight = weight,
						.bytes = bytes,
						.used = weight * bytes,
						.head = i,
						.tail = i };
		next[i] = NONE;
	}
	while (count > 1)
		count = reduce(&clustering, clusters, count);
	for (uint32_t group = clusters->head; group != NONE; group = next[group])
		g_array_append_val(order, group);
	return order;
}

void arrange_by_working_set(const struct workload *workload, GArray *order)
{
	g_autoptr(GArray) groups = NULL;
	struct grouping grouping;

	grouping_init(&grouping, workload, order);
	groups = order_groups(&grouping);
	g_array_set_size(order, 0);
	for (guint i = 0; i < groups->len; i++) {
		const struct group *group = group_at(&grouping, g_array_index(groups, uint32_t, i));

		g_array_append_vals(order, &g_array_index(grouping.units, uint32_t, group->first),
				    group->count);
	}
	grouping_clear(&grouping);
}
