/* SPDX-License-Identifier: MIT */
#include "fit/match.h"

#include <string.h>

#define CLEARLY_BETTER 1.5

static char *as_it_is(const char *symbol)
{
	return (char *)symbol;
}

static GHashTable *symbols_of(const struct release *release, char *(*spell)(const char *))
{
	GHashTable *symbols = g_hash_table_new_full(symbol_hash, g_str_equal,
						    spell == as_it_is ? NULL : g_free, NULL);

	for (guint i = 0; i < release->functions->len; i++) {
		const struct release_function *function = release_function(release, i);

		g_hash_table_add(symbols, spell(function->symbol));
		for (const char *const *alias = function->aliases; *alias; alias++)
			g_hash_table_add(symbols, spell(*alias));
	}
	return symbols;
}

static guint count_overlap(const struct profile *profile, const struct module *module,
			   GHashTable *keys)
{
	static const char *const in_any_program[] = { "main", "_init", "_fini", NULL };
	guint count = 0;

	for (uint32_t i = 0; i < module->function_count; i++) {
		const struct function *function =
			profile->functions->pdata[module->first_function + i];
		g_autofree char *key = symbol_key(function->name.symbol);

		count += !g_strv_contains(in_any_program, key) && !symbol_is_startup_code(key) &&
			 g_hash_table_contains(keys, key);
	}
	return count;
}

static const struct module *best_overlap(const struct profile *profile,
					 const struct release *release)
{
	g_autoptr(GHashTable) keys = symbols_of(release, symbol_key);
	const struct module *best = NULL;
	double best_score = 0, second_score = 0;

	for (guint i = 0; i < profile->modules->len; i++) {
		const struct module *module = profile->modules->pdata[i];
		double overlap = count_overlap(profile, module, keys);
		double score = overlap * overlap / MAX(module->function_count, 1);

		second_score = MAX(second_score, MIN(score, best_score));
		if (score > best_score) {
			best = module;
			best_score = score;
		}
	}
	return best_score >= second_score * CLEARLY_BETTER ? best : NULL;
}

static bool has_build(const struct module *module, const char *id)
{
	for (guint i = 0; i < module->builds->len; i++)
		if (!g_strcmp0(g_array_index(module->builds, struct module_build, i).id, id))
			return true;
	return false;
}

const struct module *fit_find_module(const struct profile *profile, const struct release *release,
				     bool *is_sure)
{
	const struct module *module = g_hash_table_lookup(profile->modules_by_name, release->name);

	*is_sure = true;
	for (guint i = 0; i < profile->modules->len; i++)
		if (has_build(profile->modules->pdata[i], release->id) &&
		    !(module && has_build(module, release->id)))
			return profile->modules->pdata[i];
	if (!module)
		module = best_overlap(profile, release);
	*is_sure = module;
	return module || profile->modules->len != 1 ? module : profile->modules->pdata[0];
}

void match_add_recorded(struct fit *fit, const GPtrArray *own_modules, bool borrow)
{
	g_autoptr(GHashTable) symbols = symbols_of(fit->release, as_it_is);
	g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
	const struct profile *profile = fit->profile;

	for (guint i = 0; i < own_modules->len; i++) {
		g_hash_table_add(own, own_modules->pdata[i]);
		g_ptr_array_add(fit->modules, own_modules->pdata[i]);
	}
	for (guint i = 0; borrow && i < profile->modules->len; i++)
		if (!g_hash_table_contains(own, profile->modules->pdata[i]))
			g_ptr_array_add(fit->modules, profile->modules->pdata[i]);
	for (guint i = 0; i < fit->modules->len; i++)
		recorded_add_module(&fit->recorded_functions, profile, fit->modules->pdata[i],
				    i >= own_modules->len, symbols);
}

/* A source function that the release's DWARF knows, in one of its units. */
struct origin {
	struct declaration declared;
	uint32_t first_match, match_count;
};

static GHashTable *read_origins(struct fit *fit, const GPtrArray *scopes)
{
	GHashTable *origins = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	for (guint i = 0; i < scopes->len; i++) {
		const struct scope *scope = scopes->pdata[i];
		const void *key = scope_origin(scope);
		struct origin *origin;

		if (g_hash_table_contains(origins, key))
			continue;
		origin = g_new0(struct origin, 1);
		origin->declared = debug_info_declaration(fit->release->debug_info, scope);
		origin->first_match = NONE;
		recorded_add_source_file(&fit->recorded_functions, origin->declared.file, true);
		g_hash_table_insert(origins, (void *)key, origin);
	}
	return origins;
}

static void match_origin(struct fit *fit, struct origin *origin)
{
	const struct declaration *declared = &origin->declared;

	if (origin->first_match != NONE)
		return;
	origin->first_match = fit->matches->len;
	if (declared->name)
		recorded_match(&fit->recorded_functions,
			       &(struct wanted){ declared->name, declared->file, true,
						 !declared->external },
			       fit->matches);
	origin->match_count = fit->matches->len - origin->first_match;
}

static bool is_clone(const char *symbol)
{
	return symbol[symbol_stem_length(symbol)];
}

/* Link-time optimisation names its own units, with no suffix or with that of an object. */
static const char *real_source(const char *name)
{
	return name && strchr(name, '.') && !strstr(name, ".o") ? name : NULL;
}

static void match_function(struct fit *fit, uint32_t index, const struct origin *origin)
{
	const struct release_function *function = release_function(fit->release, index);
	struct fitted_function *fitted = &fit->functions[index];
	struct wanted wanted = { function->symbol, real_source(function->unit_source), false,
				 false };

	if (origin && origin->declared.file)
		wanted = (struct wanted){ function->symbol, origin->declared.file, true,
					  !origin->declared.external };
	fitted->first_match = fit->matches->len;
	recorded_match(&fit->recorded_functions, &wanted, fit->matches);
	for (const char *const *alias = function->aliases; *alias; alias++) {
		wanted.symbol = *alias;
		recorded_match(&fit->recorded_functions, &wanted, fit->matches);
		/* Functions that were folded into one may come from any files. */
		recorded_match(&fit->recorded_functions, &(struct wanted){ .symbol = *alias },
			       fit->matches);
	}
	if (*function->aliases)
		recorded_match(&fit->recorded_functions,
			       &(struct wanted){ .symbol = function->symbol }, fit->matches);
	fitted->match_count = fit->matches->len - fitted->first_match;
}

/* Drops the matches that lost to a namesake, and those that come twice. Returns how many stay. */
static uint32_t keep_best(struct fit *fit, uint32_t first, uint32_t count, bool folded,
			  uint32_t *last_seen)
{
	struct match *matches = count ? &g_array_index(fit->matches, struct match, first) : NULL;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t recorded = matches[i].recorded;

		if (last_seen[recorded] == first + 1 ||
		    (!folded && !match_is_best(&fit->recorded_functions, &matches[i])))
			continue;
		last_seen[recorded] = first + 1;
		matches[kept++] = matches[i];
	}
	return kept;
}

static uint32_t node_of_origin(const struct fit *fit, const struct origin *origin)
{
	const struct declaration *declared = &origin->declared;
	uint32_t mate;

	for (uint32_t i = 0; i < origin->match_count; i++) {
		struct match match =
			g_array_index(fit->matches, struct match, origin->first_match + i);
		const struct recorded_function *recorded =
			recorded_at(&fit->recorded_functions, match.recorded);

		if (match_is_best(&fit->recorded_functions, &match) && !recorded->exact)
			return match.recorded;
	}
	if (declared->name && g_str_has_prefix(declared->name, "_Z"))
		return NONE;
	mate = recorded_on_line(&fit->recorded_functions, declared->file, declared->line);
	return mate != NONE && !recorded_at(&fit->recorded_functions, mate)->shares_line ?
		       mate :
		       fit_line_node(fit, mate);
}

static const struct origin *origin_of(GHashTable *origins, const struct scope *scope)
{
	return scope ? g_hash_table_lookup(origins, scope_origin(scope)) : NULL;
}

static void settle_functions(struct fit *fit, GHashTable *origins)
{
	g_autofree uint32_t *last_seen = g_new0(uint32_t, fit->recorded_functions.all->len + 1);

	for (uint32_t i = 0; i < fit->release->functions->len; i++) {
		const struct release_function *function = release_function(fit->release, i);
		const struct origin *origin = origin_of(origins, function->scope);
		struct fitted_function *fitted = &fit->functions[i];

		fitted->match_count = keep_best(fit, fitted->first_match, fitted->match_count,
						*function->aliases, last_seen);
		fitted->first = ABSENT;
		fitted->line_mate = NONE;
		/* gcc folds the instances of a template that are alike, and keeps one local name.
		 */
		if (!fitted->match_count && origin &&
		    (function->unit_source || is_clone(function->symbol)))
			fitted->line_mate =
				recorded_on_line(&fit->recorded_functions, origin->declared.file,
						 origin->declared.line);
	}
}

void match_release(struct fit *fit)
{
	const struct release *release = fit->release;
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	const GPtrArray *scopes =
		release->debug_info ? debug_info_scopes(release->debug_info) : none;
	g_autoptr(GHashTable) origins = read_origins(fit, scopes);

	for (guint i = 0; i < release->symbols->files->len; i++)
		recorded_add_source_file(&fit->recorded_functions,
					 release->symbols->files->pdata[i], false);
	for (guint i = 0; i < scopes->len; i++)
		match_origin(fit, g_hash_table_lookup(origins, scope_origin(scopes->pdata[i])));
	for (uint32_t i = 0; i < release->functions->len; i++)
		match_function(fit, i, origin_of(origins, release_function(release, i)->scope));
	settle_functions(fit, origins);
	fit->scope_nodes = g_new(uint32_t, scopes->len + 1);
	for (guint i = 0; i < scopes->len; i++)
		fit->scope_nodes[i] = node_of_origin(fit, origin_of(origins, scopes->pdata[i]));
}
