/* SPDX-License-Identifier: MIT */
#include "record/traps/module-select.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

#define MAX_CACHED 64 /* each may hold files open */
#define LISTED_NAMES 6

struct module_select {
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

struct module_select *module_select_new(const struct selection *selection)
{
	struct module_select *selector = g_new0(struct module_select, 1);

	selector->selection = *selection;
	selector->by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_if_any);
	selector->skipped =
		g_tree_new_full(compare_texts, NULL, g_free, (GDestroyNotify)g_tree_unref);
	selector->matched = g_hash_table_new(NULL, NULL);
	return selector;
}

void module_select_free(struct module_select *selector)
{
	g_hash_table_unref(selector->by_file);
	g_tree_unref(selector->skipped);
	g_hash_table_unref(selector->matched);
	g_free(selector);
}

void module_select_skip(struct module_select *selector, const char *name, const char *reason)
{
	GTree *names = g_tree_lookup(selector->skipped, reason);

	if (!names) {
		names = g_tree_new_full(compare_texts, NULL, g_free, NULL);
		g_tree_insert(selector->skipped, g_strdup(reason), names);
	}
	g_tree_insert(names, g_strdup(name), NULL);
}

static bool is_selected(struct module_select *selector, const char *name, const char *path)
{
	g_autofree char *base = g_path_get_basename(path);
	bool any = !selector->selection.modules;

	for (char **glob = selector->selection.modules; glob && *glob; glob++) {
		char *const one[] = { *glob, NULL };

		if (text_matches_any(name, one) || text_matches_any(base, one) ||
		    (strchr(*glob, '/') && text_matches_any(path, one))) {
			g_hash_table_add(selector->matched, *glob);
			any = true;
		}
	}
	return any;
}

static void note_found(struct module_select *selector, const struct sites *sites)
{
	g_autofree char *reason =
		g_strdup_printf("marked as code in %s, but may be data", sites->name);

	selector->has_found_any = true;
	for (guint i = 0; i < sites->doubtful->len; i++)
		module_select_skip(selector, sites->doubtful->pdata[i], reason);
}

static struct sites *read_sites(struct module_select *selector, const char *readable,
				const char *path)
{
	const struct selection *selection = &selector->selection;
	g_autoptr(GError) error = NULL;
	g_autoptr(ElfFile) file = elf_file_open(readable, &error);
	g_autoptr(Sites) sites = file ? sites_new(file, path, &error) : NULL;
	g_autofree char *base = g_path_get_basename(path);

	if (sites && selection->modules)
		sites_add_loader(sites, file);
	if (sites && !is_selected(selector, sites->name, path))
		module_select_skip(selector, sites->name, "no match for --module");
	else if (sites &&
		 sites_add_functions(sites, file, selection->sources, selection->blocks, &error))
		note_found(selector, sites);
	else
		module_select_skip(selector, sites ? sites->name : base, error->message);
	return sites && sites->all->len ? g_steal_pointer(&sites) : NULL;
}

/* Nobody need be told of those that every program has. */
static void skip_library(struct module_select *selector, const char *name)
{
	static char *const usual[] = { "ld-*",	       "libc.so*",	"libm.so*",
				       "libgcc_s.so*", "libstdc++.so*", "libpthread.so*",
				       "libdl.so*",    "librt.so*",	NULL };

	if (!text_matches_any(name, usual))
		module_select_skip(selector, name, "libraries are recorded only with --module");
}

struct sites *module_select_find(struct module_select *selector, const struct code_mapping *mapping,
				 pid_t thread, bool is_executable)
{
	g_autofree char *readable = NULL, *path = NULL, *key = NULL;
	struct sites *sites;
	struct stat status;

	if (!is_executable && !selector->selection.modules) {
		skip_library(selector, strrchr(mapping->path, '/') + 1);
		return NULL;
	}
	path = g_strdup(mapping->path);
	if (g_str_has_suffix(path, " (deleted)"))
		*strrchr(path, ' ') = '\0';
	readable = code_mapping_find_file(mapping, thread);
	if (!readable || stat(readable, &status)) {
		module_select_skip(selector, path, "deleted or replaced since it was loaded");
		return NULL;
	}
	key = g_strdup_printf("%s %jd.%ld %s", mapping->file, (intmax_t)status.st_ctim.tv_sec,
			      status.st_ctim.tv_nsec, path);
	if (!g_hash_table_lookup_extended(selector->by_file, key, NULL, (void **)&sites)) {
		sites = read_sites(selector, readable, path);
		if (sites && ++selector->cached % MAX_CACHED == 0)
			g_hash_table_remove_all(selector->by_file);
		g_hash_table_insert(selector->by_file, g_steal_pointer(&key), sites);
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

bool module_select_has_found_any(const struct module_select *selector)
{
	return selector->has_found_any;
}

void module_select_describe(const struct module_select *selector, GPtrArray *lines)
{
	for (char **glob = selector->selection.modules; glob && *glob; glob++)
		if (!g_hash_table_contains(selector->matched, *glob))
			g_ptr_array_add(lines,
					g_strdup_printf("no module matches --module %s", *glob));
	g_tree_foreach(selector->skipped, describe_reason, lines);
}
