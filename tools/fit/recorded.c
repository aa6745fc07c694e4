/* SPDX-License-Identifier: MIT */
#include "fit/recorded.h"

#include <math.h>
#include <string.h>

#define SAME_PATH_SCORE 1000
#define MAX_MATCHES 8

static uint32_t lookup(GHashTable *table, const char *key)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(table, key)) - 1;
}

/* Returns what the key had before. */
static uint32_t replace(struct recorded_functions *recorded_functions, GHashTable *table,
			const char *key, uint32_t recorded)
{
	uint32_t before = lookup(table, key);

	g_hash_table_insert(table, (char *)string_pool_add(&recorded_functions->pool, key),
			    GUINT_TO_POINTER(recorded + 1));
	return before;
}

/* Without the number that a symbol table's second "util.c" gets. */
static char *base_name(const char *path)
{
	const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
	const char *number = g_str_has_suffix(base, ")") ? g_strrstr(base, " (") : NULL;

	return number ? g_strndup(base, (size_t)(number - base)) : g_strdup(base);
}

static char *key_in_file(const char *key, const char *file)
{
	g_autofree char *base = base_name(file);

	return g_strconcat(key, "\n", base, NULL);
}

static char *key_of_line(const char *file, uint32_t line)
{
	char digits[16];

	g_snprintf(digits, sizeof(digits), "%" PRIu32, line);
	return key_in_file(digits, file);
}

static const char *without_dots(const char *path)
{
	while (g_str_has_prefix(path, "../") || g_str_has_prefix(path, "./"))
		path = strchr(path, '/') + 1;
	return path;
}

/*
 * Of two paths with one base name: two points for each directory that they end
 * in alike, and one if that is the whole of either. So 0 is a disagreement.
 */
static int path_score(const char *a, const char *b)
{
	size_t i = strlen(a = without_dots(a)), j = strlen(b = without_dots(b));
	int slashes = 0;
	bool whole;

	if (!strcmp(a, b))
		return SAME_PATH_SCORE;
	if (!strchr(a, '/') || !strchr(b, '/'))
		return 1;
	for (; i && j && a[i - 1] == b[j - 1]; i--, j--)
		slashes += a[i - 1] == '/';
	whole = (!i && b[j - 1] == '/') || (!j && a[i - 1] == '/');
	return whole ? 2 * slashes + 1 : 2 * MAX(slashes - 1, 0);
}

void recorded_init(struct recorded_functions *recorded_functions, const struct profile *profile)
{
	GHashTable **tables[] = { &recorded_functions->by_file, &recorded_functions->globals,
				  &recorded_functions->locals, &recorded_functions->by_line };

	recorded_functions->all = g_array_new(false, false, sizeof(struct recorded_function));
	recorded_functions->exact_count = 0;
	recorded_functions->of_function = g_new(uint32_t, profile->functions->len + 1);
	for (guint i = 0; i < profile->functions->len; i++)
		recorded_functions->of_function[i] = NONE;
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		*tables[i] = g_hash_table_new(symbol_hash, g_str_equal);
	for (size_t i = 0; i < G_N_ELEMENTS(recorded_functions->source_files); i++)
		recorded_functions->source_files[i] =
			g_hash_table_new_full(symbol_hash, g_str_equal, g_free, NULL);
	string_pool_init(&recorded_functions->pool);
}

void recorded_clear(struct recorded_functions *recorded_functions)
{
	g_array_unref(recorded_functions->all);
	g_free(recorded_functions->of_function);
	g_hash_table_unref(recorded_functions->source_files[false]);
	g_hash_table_unref(recorded_functions->source_files[true]);
	g_hash_table_unref(recorded_functions->by_file);
	g_hash_table_unref(recorded_functions->globals);
	g_hash_table_unref(recorded_functions->locals);
	g_hash_table_unref(recorded_functions->by_line);
	string_pool_clear(&recorded_functions->pool);
}

void recorded_add_source_file(struct recorded_functions *recorded_functions, const char *path,
			      bool is_declared)
{
	if (path)
		g_hash_table_add(recorded_functions->source_files[is_declared], base_name(path));
}

static bool binary_knows_file(const struct recorded_functions *recorded_functions, const char *path,
			      bool is_declared)
{
	g_autofree char *base = path ? base_name(path) : NULL;

	return base && g_hash_table_contains(recorded_functions->source_files[is_declared], base);
}

static uint32_t first_namesake(const struct recorded_functions *recorded_functions, const char *key,
			       const char *file)
{
	g_autofree char *in_file = file ? key_in_file(key, file) : NULL;

	return file ? lookup(recorded_functions->by_file, in_file) : NONE;
}

static uint32_t find_same(const struct recorded_functions *recorded_functions,
			  const struct function *function, const char *key, bool borrowed)
{
	const char *file = function->name.file;
	uint32_t best = NONE;
	int best_score = 0;

	if (!borrowed && !function->name.local)
		return lookup(recorded_functions->globals, key);
	for (uint32_t i = first_namesake(recorded_functions, key, file); i != NONE;
	     i = recorded_at(recorded_functions, i)->namesake) {
		const struct function *other = recorded_at(recorded_functions, i)->function;
		int score = path_score(file, other->name.file);

		if (score > best_score &&
		    (other->module != function->module || !strcmp(file, other->name.file))) {
			best = i;
			best_score = score;
		}
	}
	return best;
}

static void index_line(struct recorded_functions *recorded_functions, uint32_t index)
{
	struct recorded_function *recorded = recorded_at(recorded_functions, index);
	const struct function_name *name = &recorded->function->name;
	g_autofree char *key = NULL;

	if (!name->file || !name->line || !g_str_has_prefix(name->symbol, "_Z"))
		return;
	key = key_of_line(name->file, name->line);
	recorded->line_mate = lookup(recorded_functions->by_line, key);
	if (recorded->line_mate != NONE) {
		recorded->shares_line = true;
		recorded_at(recorded_functions, recorded->line_mate)->shares_line = true;
	} else {
		recorded->line_mate = index;
		replace(recorded_functions, recorded_functions->by_line, key, index);
	}
}

static uint32_t add_recorded(struct recorded_functions *recorded_functions,
			     const struct function *function, const char *key,
			     struct recorded_function recorded)
{
	const struct function_name *name = &function->name;
	g_autofree char *in_file = name->file ? key_in_file(key, name->file) : NULL;
	uint32_t index = recorded_functions->all->len;

	recorded.function = function;
	recorded.first = ABSENT;
	recorded.line_mate = recorded.local_namesake = NONE;
	recorded.namesake =
		in_file ? replace(recorded_functions, recorded_functions->by_file, in_file, index) :
			  NONE;
	if (name->local)
		recorded.local_namesake =
			replace(recorded_functions, recorded_functions->locals, key, index);
	else if (lookup(recorded_functions->globals, key) == NONE)
		replace(recorded_functions, recorded_functions->globals, key, index);
	g_array_append_val(recorded_functions->all, recorded);
	recorded_functions->exact_count += recorded.exact;
	index_line(recorded_functions, index);
	return index;
}

/* The key of an exact one is its symbol, after a mark that keeps it from other keys. */
static char *exact_key(const char *symbol)
{
	return g_strconcat("\n", symbol, NULL);
}

static void index_aliases(struct recorded_functions *recorded_functions,
			  const struct function *function, uint32_t index)
{
	for (const char *const *alias = function->name.aliases; *alias; alias++) {
		g_autofree char *key = symbol_key(*alias);

		if (!function->name.local && lookup(recorded_functions->globals, key) == NONE)
			replace(recorded_functions, recorded_functions->globals, key, index);
	}
}

void recorded_add_module(struct recorded_functions *recorded_functions,
			 const struct profile *profile, const struct module *module, bool borrowed,
			 GHashTable *symbols)
{
	for (uint32_t i = 0; i < module->function_count; i++) {
		const struct function *function =
			profile->functions->pdata[module->first_function + i];
		const char *symbol = function->name.symbol;
		bool exact = function_is_exact(function) && g_hash_table_contains(symbols, symbol);
		g_autofree char *key = exact ? exact_key(symbol) : symbol_key(symbol);
		struct recorded_function *recorded;
		uint32_t index;

		if (function->first == ABSENT ||
		    (borrowed && (!function->name.file || !strcmp(symbol, "main"))))
			continue;
		index = find_same(recorded_functions, function, key, borrowed);
		if (index == NONE)
			index = add_recorded(
				recorded_functions, function, key,
				(struct recorded_function){ .borrowed = borrowed, .exact = exact });
		if (!exact && !borrowed)
			index_aliases(recorded_functions, function, index);
		recorded_functions->of_function[function->index] = index;
		recorded = recorded_at(recorded_functions, index);
		recorded->calls = count_add(recorded->calls, count_or_zero(function->calls));
		recorded->hits = count_add(recorded->hits, count_or_zero(function->hits));
		recorded->ran_as_code |= function_ran_as_code(function);
		recorded->first = MIN(recorded->first, function->first);
	}
}

static void add_match(struct recorded_functions *recorded_functions, const struct wanted *wanted,
		      GArray *matches, uint32_t index, int score)
{
	struct recorded_function *recorded = recorded_at(recorded_functions, index);
	struct match match = { index, score, wanted->is_declared };

	recorded->best_scores[match.is_declared] =
		MAX(recorded->best_scores[match.is_declared], score);
	g_array_append_val(matches, match);
}

static bool match_in_file(struct recorded_functions *recorded_functions,
			  const struct wanted *wanted, const char *key, GArray *matches)
{
	guint before = matches->len;
	int best_score = 0;

	for (uint32_t i = first_namesake(recorded_functions, key, wanted->file); i != NONE;
	     i = recorded_at(recorded_functions, i)->namesake) {
		const struct recorded_function *recorded = recorded_at(recorded_functions, i);
		int score = path_score(wanted->file, recorded->function->name.file);

		if (score < MAX(best_score, recorded->borrowed))
			continue;
		if (score > best_score)
			g_array_set_size(matches, before);
		best_score = score;
		/* A global function has no namesakes, however its file is spelt. */
		if (matches->len < before + MAX_MATCHES)
			add_match(recorded_functions, wanted, matches, i,
				  recorded->function->name.local ? score : 0);
	}
	return matches->len > before;
}

/* Its file may have been renamed, or be a header, of which a symbol table says nothing. */
static bool may_be_in_another_file(const struct recorded_functions *recorded_functions,
				   const struct recorded_function *recorded,
				   const struct wanted *wanted)
{
	const struct function_name *name = &recorded->function->name;
	bool is_known = binary_knows_file(recorded_functions, name->file, wanted->is_declared);

	if (recorded->borrowed)
		return !wanted->file && is_known;
	if (!name->local && !wanted->is_local)
		return true;
	return !is_known || (!wanted->file && !wanted->is_declared);
}

static bool match_key(struct recorded_functions *recorded_functions, const struct wanted *wanted,
		      const char *key, GArray *matches)
{
	uint32_t global = lookup(recorded_functions->globals, key),
		 local = lookup(recorded_functions->locals, key);
	guint before = matches->len;

	if (match_in_file(recorded_functions, wanted, key, matches))
		return true;
	if (global != NONE &&
	    may_be_in_another_file(recorded_functions, recorded_at(recorded_functions, global),
				   wanted))
		add_match(recorded_functions, wanted, matches, global, 0);
	for (int tries = 1; local != NONE && tries < MAX_MATCHES; tries++) {
		if (may_be_in_another_file(recorded_functions,
					   recorded_at(recorded_functions, local), wanted))
			add_match(recorded_functions, wanted, matches, local, 0);
		local = recorded_at(recorded_functions, local)->local_namesake;
	}
	return matches->len > before;
}

void recorded_match(struct recorded_functions *recorded_functions, const struct wanted *wanted,
		    GArray *matches)
{
	const guint exact_count = recorded_functions->exact_count;
	g_autofree char *exact = exact_count ? exact_key(wanted->symbol) : NULL;
	g_autofree char *key =
		exact_count < recorded_functions->all->len ? symbol_key(wanted->symbol) : NULL;

	if (exact)
		match_key(recorded_functions, wanted, exact, matches);
	if (key)
		match_key(recorded_functions, wanted, key, matches);
}

uint32_t recorded_on_line(const struct recorded_functions *recorded_functions, const char *file,
			  uint32_t line)
{
	g_autofree char *key = file && line ? key_of_line(file, line) : NULL;

	return key ? lookup(recorded_functions->by_line, key) : NONE;
}

double recorded_weight(const struct recorded_function *recorded)
{
	double hits = (double)MAX(recorded->hits, 1);

	return hits * (1 + log2(MAX((double)recorded->calls / hits, 1)));
}
