/* SPDX-License-Identifier: MIT */
#include "record/traps/sites.h"

#include <string.h>

#include "base/bitset.h"
#include "base/text.h"

#define LOADER_HOOK "_dl_debug_state"

static void clear(struct watched_module *module)
{
	g_clear_pointer(&sites_of(module)->all, g_array_unref);
	block_map_free(sites_of(module)->blocks);
}

/* Where the program has a trap of its own, we can have none. */
static void add_site(struct sites *sites, struct site site)
{
	if (site.original != TRAP_INSTRUCTION)
		g_array_append_val(sites->all, site);
}

static const struct symbol *find_hook(const struct symbol_table *table)
{
	for (guint i = 0; table && i < table->symbols->len; i++)
		if (!strcmp(g_array_index(table->symbols, struct symbol, i).name, LOADER_HOOK))
			return &g_array_index(table->symbols, struct symbol, i);
	return NULL;
}

/* The loader has a site of its own, and so has a static program that holds one. */
static bool add_loader(struct watched_module *module, const struct elf_file *file)
{
	struct sites *sites = sites_of(module);
	g_autoptr(GPtrArray) needed = elf_file_dynamic_strings(file, DT_NEEDED);
	g_autoptr(SymbolTable) exported = needed->len ? NULL : symbol_table_read(file, SHT_DYNSYM);
	const struct symbol *hook = find_hook(exported);
	g_autoptr(SymbolTable) all =
		needed->len || hook ? NULL : symbol_table_read(file, SHT_SYMTAB);
	g_autoptr(MachineCode) code = NULL;
	const uint8_t *bytes;

	sites->all = g_array_new(false, false, sizeof(struct site));
	hook = hook ? hook : find_hook(all);
	if (!hook)
		return false;
	code = machine_code_read(file, false);
	bytes = machine_code_at(code, hook->address, 1);
	if (bytes)
		add_site(sites, (struct site){ hook->address, 0, *bytes, SITE_LOADER });
	return sites->all->len;
}

/* A map that belongs to other code would put traps inside instructions. Cold parts have no type. */
static bool fits_symbols(const struct sites *sites, const struct mapped_block *block)
{
	const struct symbol *holder =
		symbol_table_holding(resolver_symbols(sites->module.resolver), block->address);

	return !holder || block->size <= holder->size - (block->address - holder->address);
}

static bool add_block_sites(struct sites *sites, const struct survey *survey, guint function)
{
	const struct mapped_function *mapped =
		block_map_function_at(sites->blocks, entry_at(survey->entries, function)->address);

	for (uint32_t i = 0; mapped && i < mapped->block_count; i++) {
		const struct mapped_block *block = block_map_block(sites->blocks, mapped, i);
		const uint8_t *bytes = machine_code_at(survey->code, block->address, block->size);

		if (!block->size || block->address == mapped->address)
			continue;
		if (!bytes || !fits_symbols(sites, block))
			return false;
		add_site(sites, (struct site){ block->address, function, *bytes, SITE_BLOCK });
	}
	return true;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(((const struct site *)a)->address, ((const struct site *)b)->address);
}

static int compare_sites(const void *a, const void *b)
{
	int order = compare_addresses(a, b);

	return order ? order :
		       COMPARE(((const struct site *)b)->kind, ((const struct site *)a)->kind);
}

/* At one address the later kind wins: foo.cold is a block of foo. */
static void sort_sites(GArray *array)
{
	struct site *sites = (struct site *)array->data;
	guint kept = 0;

	g_array_sort(array, compare_sites);
	for (guint i = 0; i < array->len; i++)
		if (!kept || sites[kept - 1].address != sites[i].address)
			sites[kept++] = sites[i];
	g_array_set_size(array, kept);
}

static bool add_functions(struct watched_module *module, const struct survey *survey,
			  const struct selection *selection, GError **error)
{
	struct sites *sites = sites_of(module);
	guint before = sites->all->len;

	if (selection->blocks &&
	    !(sites->blocks = block_map_read(resolver_files(module->resolver), error)))
		return false;
	for (guint i = 0; i < survey->entries->len; i++) {
		const struct entry *entry = entry_at(survey->entries, i);

		if (entry->left)
			continue;
		add_site(sites, (struct site){ entry->address, i,
					       *machine_code_at(survey->code, entry->address, 1),
					       SITE_ENTRY });
		if (!add_block_sites(sites, survey, i)) {
			g_array_set_size(sites->all, before);
			return fail(error, "the block map does not fit the code; link it again");
		}
	}
	sort_sites(sites->all);
	return sites->all->len || fail(error, "none of its functions can take a trap");
}

bool sites_find(const struct sites *sites, uint64_t address, guint *index)
{
	return g_array_binary_search(sites->all, &(struct site){ .address = address },
				     compare_addresses, index);
}

/* An empty block has the address of the one that it falls into. */
static bool block_ran(const struct sites *sites, const uint64_t *reached, uint32_t entry,
		      const struct mapped_block *block)
{
	guint index;

	return sites_find(sites, block->address, &index) &&
	       sites_at(sites, index)->function == entry && bitset_has(reached, index);
}

/* clang wants the first block, and keeps all landing pads together: one that ran brings the rest.
 */
static void add_blocks(const struct watched_module *module, const uint64_t *reached, uint32_t entry,
		       struct function *function)
{
	const struct sites *sites = sites_of(module);
	const struct mapped_function *mapped =
		block_map_function_at(sites->blocks, entry_at(module->entries, entry)->address);
	g_autoptr(GArray) blocks = NULL;
	uint32_t wanted_flags = 0;

	if (!mapped || entry_at(module->entries, entry)->left)
		return;
	blocks = g_array_new(false, false, sizeof(struct block));
	for (uint32_t i = 0; i < mapped->block_count; i++)
		if (block_ran(sites, reached, entry, block_map_block(sites->blocks, mapped, i)))
			wanted_flags |= block_map_block(sites->blocks, mapped, i)->flags &
					BLOCK_IS_LANDING_PAD;
	for (uint32_t i = 0; i < mapped->block_count; i++) {
		const struct mapped_block *block = block_map_block(sites->blocks, mapped, i);

		if (!i || block->flags & wanted_flags || block_ran(sites, reached, entry, block))
			g_array_append_vals(blocks, (&(struct block){ block->id, i }), 1);
	}
	function_add_blocks(function, &(struct block_set){ block_map_shape(sites->blocks, mapped),
							   function->since_ms, blocks, 0 });
}

const struct watch_method trap_method = {
	.module_size = sizeof(struct sites),
	.prepare = add_functions,
	.clear = clear,
	.claim = add_loader,
	.add_blocks = add_blocks,
};
