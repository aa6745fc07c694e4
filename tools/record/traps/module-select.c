/* SPDX-License-Identifier: MIT */
#include "record/traps/module-select.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

#define MAX_CACHED 64 /* each may hold files open */
#define LISTED_NAMES 6

struct catalog {
	struct selection selection;
	GHashTable *by_file; /* of sites, or of NULL */
	guint cached;
	bool has_found_any;
	GTree *skipped; /* by reason, trees of names */
	GHashTable *matched; /* of the globs */
};

static int compare_texts(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
	return strcmp(a, b);
}

static void release_if_any(void *sites)
{
	if (sites)
		sites_release(sites);
}

struct catalog *catalog_new(const struct selection *selection)
{
	struct catalog *catalog = g_new0(struct catalog, 1);

	catalog->selection = *selection;
	catalog->by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_if_any);
	catalog->skipped =
		g_tree_new_full(compare_texts, NULL, g_free, (GDestroyNotify)g_tree_unref);
	catalog->matched = g_hash_table_new(NULL, NULL);
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	g_hash_table_unref(catalog->by_file);
	g_tree_unref(catalog->skipped);
	g_hash_table_unref(catalog->matched);
	g_free(catalog);
}

void catalog_skip(struct catalog *catalog, const char *name, const char *reason)
{
	GTree *names = g_tree_lookup(catalog->skipped, reason);

	if (!names) {
		names = g_tree_new_full(compare_texts, NULL, g_free, NULL);
		g_tree_insert(catalog->skipped, g_strdup(reason), names);
	}
	g_tree_insert(names, g_strdup(name), NULL);
}

static bool is_selected(struct catalog *catalog, const char *name, const char *path)
{
	g_autofree char *base = g_path_get_basename(path);
	bool any = !catalog->selection.modules;

	for (char **glob = catalog->selection.modules; glob && *glob; glob++) {
		char *const one[] = { *glob, NULL };

		if (text_matches_any(name, one) || text_matches_any(base, one) ||
		    (strchr(*glob, '/') && text_matches_any(path, one))) {
			g_hash_table_add(catalog->matched, *glob);
			any = true;
		}
	}
	return any;
}

static void note_found(struct catalog *catalog, const struct sites *sites)
{
	g_autofree char *reason =
		g_strdup_printf("marked as code in %s, but may be data", sites->name);

	catalog->has_found_any = true;
	for (guint i = 0; i < sites->doubtful->len; i++)
		catalog_skip(catalog, sites->doubtful->pdata[i], reason);
}

static struct sites *read_sites(struct catalog *catalog, const char *readable, const char *path)
{
	const struct selection *selection = &catalog->selection;
	g_autoptr(GError) error = NULL;
	g_autoptr(ElfFile) file = elf_file_open(readable, &error);
	g_autoptr(Sites) sites = file ? sites_new(file, path, &error) : NULL;
	g_autofree char *base = g_path_get_basename(path);

	if (sites && selection->modules)
		sites_add_loader(sites, file);
	if (sites && !is_selected(catalog, sites->name, path))
		catalog_skip(catalog, sites->name, "no match for --module");
	else if (sites &&
		 sites_add_functions(sites, file, selection->sources, selection->blocks, &error))
		note_found(catalog, sites);
	else
		catalog_skip(catalog, sites ? sites->name : base, error->message);
	return sites && sites->all->len ? g_steal_pointer(&sites) : NULL;
}

/* Nobody need be told of those that every program has. */
static void skip_library(struct catalog *catalog, const char *name)
{
	static char *const usual[] = { "ld-*",	       "libc.so*",	"libm.so*",
				       "libgcc_s.so*", "libstdc++.so*", "libpthread.so*",
				       "libdl.so*",    "librt.so*",	NULL };

	if (!text_matches_any(name, usual))
		catalog_skip(catalog, name, "libraries are recorded only with --module");
}

struct sites *catalog_find(struct catalog *catalog, const struct code_mapping *mapping,
			   pid_t thread, bool is_executable)
{
	g_autofree char *readable = NULL, *path = NULL, *key = NULL;
	struct sites *sites;
	struct stat status;

	if (!is_executable && !catalog->selection.modules) {
		skip_library(catalog, strrchr(mapping->path, '/') + 1);
		return NULL;
	}
	path = g_strdup(mapping->path);
	if (g_str_has_suffix(path, " (deleted)"))
		*strrchr(path, ' ') = '\0';
	readable = code_mapping_find_file(mapping, thread);
	if (!readable || stat(readable, &status)) {
		catalog_skip(catalog, path, "deleted or replaced since it was loaded");
		return NULL;
	}
	key = g_strdup_printf("%s %jd.%ld %s", mapping->file, (intmax_t)status.st_ctim.tv_sec,
			      status.st_ctim.tv_nsec, path);
	if (!g_hash_table_lookup_extended(catalog->by_file, key, NULL, (void **)&sites)) {
		sites = read_sites(catalog, readable, path);
		if (sites && ++catalog->cached % MAX_CACHED == 0)
			g_hash_table_remove_all(catalog->by_file);
		g_hash_table_insert(catalog->by_file, g_steal_pointer(&key), sites);
	}
	return sites ? sites_hold(sites) : NULL;
}

static gboolean describe_reason(void *reason, void *names, void *lines)
{
	GString *line = g_string_new("skipped ");
	int count = g_tree_nnodes(names), listed = 0;

	for (GTreeNode *node = g_tree_node_first(names); node && listed < LISTED_NAMES;
	     node = g_tree_node_next(node))
		g_string_append_printf(line, "%s%.200s", listed++ ? ", " : "",
				       (char *)g_tree_node_key(node));
	if (count > listed)
		g_string_append_printf(line, " and %s more", GROUPED((uint64_t)(count - listed)));
	g_string_append_printf(line, ": %s", (char *)reason);
	g_ptr_array_add(lines, g_string_free(line, false));
	return false;
}

bool catalog_has_found_any(const struct catalog *catalog)
{
	return catalog->has_found_any;
}

void catalog_describe(const struct catalog *catalog, GPtrArray *lines)
{
	for (char **glob = catalog->selection.modules; glob && *glob; glob++)
		if (!g_hash_table_contains(catalog->matched, *glob))
			g_ptr_array_add(lines,
					g_strdup_printf("no module matches --module %s", *glob));
	g_tree_foreach(catalog->skipped, describe_reason, lines);
}
