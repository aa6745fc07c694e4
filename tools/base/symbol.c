/* SPDX-License-Identifier: MIT */
#include "base/symbol.h"

#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>

void string_pool_init(struct string_pool *pool)
{
	pool->strings = g_string_chunk_new(4096);
	pool->lists = g_ptr_array_new_with_free_func(g_free);
}

void string_pool_clear(struct string_pool *pool)
{
	g_string_chunk_free(pool->strings);
	g_ptr_array_unref(pool->lists);
}

const char *string_pool_add(struct string_pool *pool, const char *text)
{
	return g_string_chunk_insert(pool->strings, text);
}

const char *string_pool_share(struct string_pool *pool, const char *text)
{
	return text ? g_string_chunk_insert_const(pool->strings, text) : NULL;
}

const char *const *string_pool_add_list(struct string_pool *pool, const char *const *list)
{
	static const char *const empty[] = { NULL };
	const char **copy;

	if (!list || !*list)
		return empty;
	copy = g_new0(const char *, g_strv_length((char **)list) + 1);
	for (size_t i = 0; list[i]; i++)
		copy[i] = string_pool_add(pool, list[i]);
	g_ptr_array_add(pool->lists, copy);
	return copy;
}

struct function_name function_name_copy(const struct function_name *name, struct string_pool *pool)
{
	struct function_name copy = *name;

	copy.symbol = string_pool_add(pool, name->symbol);
	copy.file = string_pool_share(pool, name->file);
	copy.aliases = string_pool_add_list(pool, name->aliases);
	return copy;
}

bool function_name_has_symbol(const struct function_name *name, const char *symbol)
{
	return !strcmp(name->symbol, symbol) || g_strv_contains(name->aliases, symbol);
}

/* Other dots belong to the name: Rust writes ".." for "::", and a file name may be part of it. */
size_t symbol_stem_length(const char *symbol)
{
	static const char *const suffixes[] = { "isra",	      "constprop",   "part",
						"cold",	      "lto_priv",    "llvm",
						"localalias", "specialized", "__uniq",
						"clone",      "__part",	     "argelim" };

	for (const char *dot = *symbol ? strchr(symbol + 1, '.') : NULL; dot;
	     dot = strchr(dot + 1, '.')) {
		size_t length = strcspn(dot + 1, ".");

		if (length && strspn(dot + 1, G_CSET_DIGITS) == length)
			return (size_t)(dot - symbol);
		for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
			if (strlen(suffixes[i]) == length && !strncmp(dot + 1, suffixes[i], length))
				return (size_t)(dot - symbol);
	}
	return strlen(symbol);
}

char *symbol_stem(const char *symbol)
{
	return g_strndup(symbol, symbol_stem_length(symbol));
}

char *symbol_demangle(const char *symbol)
{
	char *name = cplus_demangle(symbol, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);

	return name ? name : g_strdup(symbol);
}

static int variant_kind(const char *symbol)
{
	int constructor = (int)is_gnu_v3_mangled_ctor(symbol);

	return constructor ? constructor : -(int)is_gnu_v3_mangled_dtor(symbol);
}

/* "C1" may also stand inside an identifier, so the demangler judges each candidate. */
void symbol_add_variants(const char *symbol, GPtrArray *variants)
{
	int kind = g_str_has_prefix(symbol, "_ZN") || g_str_has_prefix(symbol, "_ZZ") ?
			   variant_kind(symbol) :
			   0;

	for (size_t i = 1; kind && symbol[i]; i++) {
		if (symbol[i - 1] != (kind > 0 ? 'C' : 'D') || !strchr("124", symbol[i]))
			continue;
		for (const char *digit = "12"; *digit; digit++) {
			g_autofree char *variant = g_strdup(symbol);
			int other;

			variant[i] = *digit;
			other = variant_kind(variant);
			if (other && other != kind)
				g_ptr_array_add(variants, g_steal_pointer(&variant));
		}
	}
}
