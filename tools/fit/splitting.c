/* SPDX-License-Identifier: MIT */
#include "fit/splitting.h"

#include "elf/block-map.h"

void splitting_clear(struct splitting *splitting)
{
	g_clear_pointer(&splitting->splits, g_array_unref);
	g_clear_pointer(&splitting->changed, g_ptr_array_unref);
}

bool splitting_of_modules(struct splitting *splitting, const struct profile *profile,
			  const GPtrArray *modules, GError **error)
{
	*splitting = (struct splitting){ g_array_new(false, false, sizeof(struct split)),
					 g_ptr_array_new(), 0, 0 };
	for (guint i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];

		for (uint32_t j = 0; j < module->function_count; j++) {
			struct split split = {
				profile->functions->pdata[module->first_function + j], NULL
			};

			if (!split.function->block_sets)
				continue;
			split.set = &g_array_index(split.function->block_sets, struct block_set, 0);
			g_array_append_val(splitting->splits, split);
		}
	}
	return splitting->splits->len ||
	       fail(error, "the profile has no blocks; build with clang 19 or later and "
			   "-fbasic-block-address-map, and use `hotorder record --blocks`");
}

static const GPtrArray *own_modules(const struct fitting *fitting, GPtrArray *view)
{
	*view = (GPtrArray){ fitting->fit->modules->pdata, fitting->own_module_count };
	return view;
}

bool fitting_has_blocks(const struct fitting *fitting)
{
	g_auto(Splitting) splitting = { 0 };
	GPtrArray view;

	return splitting_of_modules(&splitting, fitting->profile, own_modules(fitting, &view),
				    NULL);
}

/* By symbol, the list of mapped functions that have it. */
static GHashTable *index_map(const struct block_map *map, const struct symbol_table *table)
{
	GHashTable *index =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_slist_free);

	for (guint i = 0; i < table->symbols->len; i++) {
		const struct symbol *symbol = &g_array_index(table->symbols, struct symbol, i);
		const struct mapped_function *mapped = block_map_function_at(map, symbol->address);
		GSList *namesakes = g_hash_table_lookup(index, symbol->name);

		if (!mapped || symbol->imported)
			continue;
		g_hash_table_steal(index, symbol->name);
		g_hash_table_insert(index, (char *)symbol->name,
				    g_slist_prepend(namesakes, (void *)mapped));
	}
	return index;
}

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(((const struct block *)a)->id, ((const struct block *)b)->id);
}

static void add_sizes(struct splitting *splitting, const struct block_map *map,
		      const struct mapped_function *mapped, const struct block_set *set)
{
	for (uint32_t i = 0; i < mapped->block_count; i++) {
		const struct mapped_block *block = block_map_block(map, mapped, i);

		splitting->all_bytes += block->size;
		if (g_array_binary_search(set->blocks, &(struct block){ block->id, 0 }, compare_ids,
					  NULL))
			splitting->kept_bytes += block->size;
	}
}

/* Chooses the version of the function that the binary has, if one was recorded. */
static bool fit_split(struct splitting *splitting, struct split *split, const struct block_map *map,
		      const GSList *namesakes)
{
	const GArray *sets = split->function->block_sets;

	for (; namesakes; namesakes = namesakes->next) {
		uint64_t shape = block_map_shape(map, namesakes->data);

		for (guint i = 0; i < sets->len; i++) {
			split->set = &g_array_index(sets, struct block_set, i);
			if (split->set->shape == shape) {
				add_sizes(splitting, map, namesakes->data, split->set);
				return true;
			}
		}
	}
	return false;
}

bool splitting_of_fit(struct splitting *splitting, const struct fitting *fitting, GError **error)
{
	g_autoptr(BlockMap) map = NULL;
	g_autoptr(GHashTable) index = NULL;
	guint kept = 0;
	GPtrArray view;

	if (!splitting_of_modules(splitting, fitting->profile, own_modules(fitting, &view), error))
		return false;
	map = block_map_read(fitting->release->files, error);
	if (!map) {
		g_prefix_error(error, "cannot check the blocks of %s: ", fitting->release->path);
		return false;
	}
	index = index_map(map, fitting->release->symbols);
	for (guint i = 0; i < splitting->splits->len; i++) {
		struct split split = g_array_index(splitting->splits, struct split, i);
		const char *symbol = split.function->name.symbol;

		if (fit_split(splitting, &split, map, g_hash_table_lookup(index, symbol)))
			g_array_index(splitting->splits, struct split, kept++) = split;
		else
			g_ptr_array_add(splitting->changed, (char *)symbol);
	}
	g_array_set_size(splitting->splits, kept);
	return true;
}
