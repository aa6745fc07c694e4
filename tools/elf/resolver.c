/* SPDX-License-Identifier: MIT */
#include "elf/resolver.h"

#include <inttypes.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"
#include "elf/dwarf.h"
#include "elf/symbols.h"

struct resolver {
	char *path;
	GPtrArray *files;
	struct symbol_table *symbols, *dynamic_symbols;
	struct debug_info *debug_info;
	bool has_dwarf, has_sources;
	const struct function_name **symbol_names; /* by index in `symbols` */
	GHashTable *names; /* the rest: by dynamic symbol, by origin for inlined code, or by text */
	guint name_count;
	struct arena name_memory;
	struct string_pool pool;
};

struct resolver *resolver_open(const struct build *build, struct symbol_sources *sources,
			       enum search_effort effort, GError **error)
{
	g_autoptr(GError) missing = NULL;
	g_autoptr(GPtrArray) files = search_build(build, sources, effort, &missing);
	struct resolver *resolver;

	if (!files->len) {
		g_propagate_error(error, g_steal_pointer(&missing));
		return NULL;
	}
	resolver = g_new0(struct resolver, 1);
	for (guint i = 0; i < files->len; i++) {
		if (!resolver->symbols)
			resolver->symbols = symbol_table_read(files->pdata[i], SHT_SYMTAB);
		if (!resolver->dynamic_symbols)
			resolver->dynamic_symbols = symbol_table_read(files->pdata[i], SHT_DYNSYM);
		if (!resolver->debug_info)
			resolver->debug_info = debug_info_open(files->pdata[i], sources);
		resolver->has_dwarf |= elf_file_has_dwarf(files->pdata[i]);
	}
	resolver->path = g_strdup(((struct elf_file *)files->pdata[0])->path);
	resolver->has_sources = symbol_sources_are_given(sources);
	resolver->files = g_steal_pointer(&files);
	if (resolver->symbols)
		resolver->symbol_names =
			g_new0(const struct function_name *, resolver->symbols->symbols->len);
	resolver->names = g_hash_table_new(NULL, NULL);
	string_pool_init(&resolver->pool);
	return resolver;
}

void resolver_free(struct resolver *resolver)
{
	if (!resolver)
		return;
	g_free(resolver->symbol_names);
	g_hash_table_unref(resolver->names);
	arena_clear(&resolver->name_memory);
	string_pool_clear(&resolver->pool);
	debug_info_free(resolver->debug_info);
	symbol_table_free(resolver->symbols);
	symbol_table_free(resolver->dynamic_symbols);
	g_ptr_array_unref(resolver->files);
	g_free(resolver->path);
	g_free(resolver);
}

const GPtrArray *resolver_files(const struct resolver *resolver)
{
	return resolver->files;
}

const struct symbol_table *resolver_symbols(const struct resolver *resolver)
{
	return resolver->symbols;
}

char *resolver_explain_gap(const struct resolver *resolver)
{
	if (resolver->symbols)
		return g_strdup_printf("%s is partly stripped, or its symbols are damaged",
				       resolver->path);
	return g_strdup_printf("%s is stripped%s", resolver->path,
			       resolver->has_sources ? ", and " NOT_AMONG_SOURCES : "");
}

bool resolver_has_read_all(const struct resolver *resolver)
{
	return resolver->debug_info ? !debug_info_has_gap(resolver->debug_info) :
				      !resolver->has_dwarf;
}

static const struct scope *outermost(const struct scope *scope)
{
	while (scope && scope->parent)
		scope = scope->parent;
	return scope;
}

static const char *const *aliases_of(struct resolver *resolver, const struct symbol *group,
				     size_t size, const char *chosen)
{
	g_autoptr(GPtrArray) aliases = size > 1 ? g_ptr_array_new() : NULL;

	if (!aliases)
		return string_pool_add_list(&resolver->pool, NULL);
	for (size_t i = 0; i < size; i++)
		if (strcmp(group[i].name, chosen) != 0 && !strstr(group[i].name, ".localalias"))
			g_ptr_array_add(aliases, (char *)group[i].name);
	strings_sort_unique(aliases);
	g_ptr_array_add(aliases, NULL);
	return string_pool_add_list(&resolver->pool, (const char *const *)aliases->pdata);
}

static const struct function_name *keep(struct resolver *resolver, struct function_name name)
{
	struct numbered_name *kept = arena_take(&resolver->name_memory, sizeof(*kept));

	*kept = (struct numbered_name){ name, resolver->name_count++ };
	return &kept->name;
}

static const struct function_name *remember(struct resolver *resolver, const void *key,
					    struct function_name name)
{
	const struct function_name *kept = keep(resolver, name);

	g_hash_table_insert(resolver->names, (void *)key, (void *)kept);
	return kept;
}

/* The linker makes hidden and link-time-optimised symbols local too; the source knows better. */
static struct function_name describe_symbol(struct resolver *resolver,
					    const struct symbol_table *table,
					    const struct symbol *group)
{
	const struct symbol *chosen = group;
	struct declaration declared = { 0 };
	const struct scope *scope;
	size_t size;

	size = symbol_table_group_size(table, group);
	scope = outermost(debug_info_scope_at(resolver->debug_info, group->address));
	if (scope)
		declared = debug_info_declaration(resolver->debug_info, scope);
	for (size_t i = 0; i < size; i++)
		if (!g_strcmp0(group[i].name, declared.name))
			chosen = &group[i];
	return (struct function_name){
		.symbol = chosen->name,
		.file = declared.file ? declared.file : chosen->file,
		.aliases = aliases_of(resolver, group, size, chosen->name),
		.size = chosen->imported ? 0 : chosen->size,
		.line = declared.file ? declared.line : 0,
		.local = chosen->binding == STB_LOCAL &&
			 (scope ? !declared.external : chosen->file != NULL),
	};
}

static const struct function_name *
name_symbol(struct resolver *resolver, const struct symbol_table *table, const struct symbol *group)
{
	const struct function_name *known, **slot;

	if (table != resolver->symbols) {
		known = g_hash_table_lookup(resolver->names, group);
		return known ? known :
			       remember(resolver, group, describe_symbol(resolver, table, group));
	}
	slot = &resolver->symbol_names[group - &g_array_index(table->symbols, struct symbol, 0)];
	if (!*slot)
		*slot = keep(resolver, describe_symbol(resolver, table, group));
	return *slot;
}

/* gcc gives no mangled name to a C++ function with internal linkage, but its copy has a symbol. */
static const struct symbol *out_of_line_copy(struct resolver *resolver, const struct scope *scope)
{
	const struct symbol *best = NULL;

	for (const GSList *copy = scope_copies(scope); copy; copy = copy->next) {
		const struct symbol *symbol = symbol_table_starting_at(
			resolver->symbols, ((const struct scope *)copy->data)->entry);

		if (symbol && (!best || strlen(symbol->name) < strlen(best->name)))
			best = symbol;
	}
	return best;
}

static const struct function_name *name_inlined(struct resolver *resolver,
						const struct scope *scope)
{
	const struct symbol *copy = out_of_line_copy(resolver, scope);
	const struct function_name *known;
	struct declaration declared;

	if (copy)
		return name_symbol(resolver, resolver->symbols, copy);
	known = g_hash_table_lookup(resolver->names, scope_origin(scope));
	if (known)
		return known;
	declared = debug_info_declaration(resolver->debug_info, scope);
	if (!declared.name || !*declared.name || strlen(declared.name) > MAX_NAME_BYTES)
		return NULL;
	return remember(resolver, scope_origin(scope),
			(struct function_name){
				.symbol = declared.name,
				.file = declared.file,
				.aliases = string_pool_add_list(&resolver->pool, NULL),
				.line = declared.file ? declared.line : 0,
				.local = !declared.external,
			});
}

const struct function_name *resolver_function(struct resolver *resolver, uint64_t address)
{
	const struct symbol_table *tables[] = { resolver->symbols, resolver->dynamic_symbols };

	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
		const struct symbol *group = symbol_table_starting_at(tables[i], address);

		if (group)
			return name_symbol(resolver, tables[i], group);
	}
	return NULL;
}

const struct function_name *resolver_stand_in(struct resolver *resolver, const char *id,
					      uint64_t address, uint64_t size)
{
	g_autofree char *text = g_strdup_printf("0x%" PRIx64, address);
	const char *symbol = string_pool_share(&resolver->pool, text);
	const struct function_name *known = g_hash_table_lookup(resolver->names, symbol);

	if (known)
		return known;
	return remember(resolver, symbol,
			(struct function_name){
				.symbol = symbol,
				.file = string_pool_share(&resolver->pool, id),
				.aliases = string_pool_add_list(&resolver->pool, NULL),
				.size = size,
				.local = true,
			});
}

uint64_t stand_in_address(const struct function_name *name)
{
	guint64 address = 0;

	if (name->local && name->file && g_str_has_prefix(name->symbol, "0x"))
		g_ascii_string_to_unsigned(name->symbol + 2, 16, 1, G_MAXUINT64, &address, NULL);
	return address;
}

void resolver_frames(struct resolver *resolver, uint64_t address, GPtrArray *frames)
{
	const struct symbol *holder = symbol_table_holding(resolver->symbols, address);

	if (!holder)
		return;
	for (const struct scope *scope = debug_info_scope_at(resolver->debug_info, address);
	     scope && scope->parent; scope = scope->parent) {
		const struct function_name *name = name_inlined(resolver, scope);

		if (name)
			g_ptr_array_add(frames, (void *)name);
	}
	g_ptr_array_add(frames, (void *)name_symbol(resolver, resolver->symbols, holder));
}
