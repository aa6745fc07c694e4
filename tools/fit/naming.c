/* SPDX-License-Identifier: MIT */
#include "fit/naming.h"

#include "elf/resolver.h"

/* The profile does not say which kind of ID a build has. */
static struct resolver *open_build(const char *id, const char *binary,
				   struct symbol_sources *sources)
{
	struct build build = { (char *)(binary ? binary : ""), (char *)id, false, 0 };
	struct resolver *resolver = resolver_open(&build, sources, SEARCH_EVERYWHERE, NULL);

	build.id_is_code_hash = true;
	return resolver ? resolver : resolver_open(&build, sources, SEARCH_EVERYWHERE, NULL);
}

void profile_name_stripped(struct profile **profile, const char *binary,
			   struct symbol_sources *sources)
{
	g_autoptr(GHashTable) resolvers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
								(GDestroyNotify)resolver_free);
	struct profile *named = NULL;

	for (guint i = 0; i < (*profile)->functions->len; i++) {
		struct function *function = (*profile)->functions->pdata[i];
		const uint64_t address = stand_in_address(&function->name);
		const char *id = function->name.file;
		const struct function_name *name;
		struct resolver *resolver;

		if (!address)
			continue;
		if (!g_hash_table_contains(resolvers, id))
			g_hash_table_insert(resolvers, g_strdup(id),
					    open_build(id, binary, sources));
		resolver = g_hash_table_lookup(resolvers, id);
		name = resolver && resolver_symbols(resolver) ?
			       resolver_function(resolver, address) :
			       NULL;
		if (!name)
			continue;
		function->name = *name;
		named = named ? named : profile_new();
	}
	if (!named)
		return;
	/* A merge joins them with what other runs have recorded under the same names. */
	profile_merge(named, *profile);
	profile_normalise(named);
	profile_free(*profile);
	*profile = named;
}
