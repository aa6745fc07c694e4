/* SPDX-License-Identifier: MIT */
#include "base/symbol.h"

#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>

#include "record-format.h"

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

void **numbered_name_slot(GPtrArray *array, const struct function_name *name)
{
	guint number = function_name_number(name);

	if (number >= array->len)
		g_ptr_array_set_size(array, (int)number + 1);
	return &array->pdata[number];
}

bool function_name_has_symbol(const struct function_name *name, const char *symbol)
{
	return !strcmp(name->symbol, symbol) || g_strv_contains(name->aliases, symbol);
}

uint64_t symbol_hash_64(const char *symbol)
{
	return record_hash(0, symbol, strlen(symbol));
}

guint symbol_hash(const void *symbol)
{
	return (guint)(symbol_hash_64(symbol) >> 32);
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

bool symbol_is_destructor(const char *symbol)
{
	return g_str_has_prefix(symbol, "_Z") && variant_kind(symbol) < 0;
}

bool symbol_is_cold_part(const char *symbol)
{
	return strstr(symbol + symbol_stem_length(symbol), ".cold");
}

static bool is_rust(const char *stem, size_t length)
{
	const size_t hash = strlen("17h0123456789abcdefE");

	return g_str_has_prefix(stem, "_R") ||
	       (g_str_has_prefix(stem, "_ZN") && length > hash &&
		g_str_has_prefix(stem + length - hash, "17h") && stem[length - 1] == 'E');
}

/* _ZThn16_N3Foo3runEv and _ZTv0_n24_N3Foo3runEv lead to _ZN3Foo3runEv. */
static void drop_thunk_prefix(char *stem)
{
	if (g_str_has_prefix(stem, "_ZTh") || g_str_has_prefix(stem, "_ZTv")) {
		const char *target = stem + 4 + strspn(stem + 4, G_CSET_DIGITS "n_");

		memmove(stem + 2, target, strlen(target) + 1);
	}
}

/* The base-object variant stands for the complete one, and for gcc's unified C4 and D4. */
static void unify_variant(char *stem)
{
	int kind = g_str_has_prefix(stem, "_ZN") || g_str_has_prefix(stem, "_ZZ") ? -1 : 0;

	for (char *at = stem; kind && (at = strpbrk(at + 1, "CD"));) {
		char digit = at[1];

		if (digit != '1' && digit != '4')
			continue;
		kind = variant_kind(stem);
		at[1] = '2';
		if (kind && variant_kind(stem) && variant_kind(stem) != kind)
			return;
		at[1] = digit;
	}
}

char *symbol_key(const char *symbol)
{
	g_autofree char *stem = symbol_stem(symbol);
	char *plain = is_rust(stem, strlen(stem)) ? rust_demangle(stem, 0) : NULL;

	if (plain)
		return plain;
	drop_thunk_prefix(stem);
	unify_variant(stem);
	return g_steal_pointer(&stem);
}

bool symbol_is_static_initialiser(const char *symbol)
{
	return g_str_has_prefix(symbol, "_GLOBAL__sub_I") ||
	       g_str_has_prefix(symbol, "_GLOBAL__I_") ||
	       g_str_has_prefix(symbol, "__cxx_global_var_init");
}

bool symbol_is_startup_code(const char *symbol)
{
	static const char *const names[] = { "_start",
					     "_dl_relocate_static_pie",
					     "frame_dummy",
					     "register_tm_clones",
					     "deregister_tm_clones",
					     "__do_global_dtors_aux",
					     NULL };

	return g_strv_contains(names, symbol);
}

bool section_is_large(const char *name)
{
	return g_str_has_prefix(name, LARGE_TEXT);
}

bool section_is_text(const char *name)
{
	return g_str_has_prefix(name, ".text") || section_is_large(name) ||
	       g_str_has_prefix(name, RENAMED_SECTION_MARK);
}

const char *section_home(const char *output_section)
{
	if (g_str_has_prefix(output_section, RENAMED_SECTION_MARK))
		return g_str_has_suffix(output_section, LARGE_TEXT) ? LARGE_TEXT : ".text";
	return section_is_large(output_section) ? LARGE_TEXT : output_section;
}

/* clang ends a group's name with a dot under -fno-unique-section-names. */
bool section_is_common(const char *name)
{
	static const char *const groups[] = {
		".hot", ".startup", ".exit", ".unlikely", ".split", ""
	};
	const char *kind = section_is_large(name) ? LARGE_TEXT : ".text";

	for (size_t i = 0; g_str_has_prefix(name, kind) && i < G_N_ELEMENTS(groups); i++) {
		const char *group = name + strlen(kind);

		if (g_str_has_prefix(group, groups[i]) &&
		    (!group[strlen(groups[i])] || !strcmp(group + strlen(groups[i]), ".")))
			return true;
	}
	return strstr(name, RENAMED_SECTION_MARK);
}
