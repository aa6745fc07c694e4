/* SPDX-License-Identifier: MIT */
#include "record/release/module-select.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "record/preload.h"
#include "system-path.h"

#define MAX_CACHED 32 /* that are new since the last purge; each may hold files open */
#define LISTED_NAMES 6

struct cached_module {
	struct watched_module *module; /* or NULL */
	bool is_recent;
};

struct module_select {
	struct selection selection;
	const struct watch_method *method;
	GHashTable *by_file;
	guint cached;
	bool has_found_any;
	/* By reason, trees of names: of modules that are missed, of those that are not, and of
	 * functions. */
	GTree *skipped, *passed_over, *left;
	GHashTable *matched; /* of the globs */
};

static int compare_texts(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
	return strcmp(a, b);
}

static void cached_module_free(void *pointer)
{
	struct cached_module *cached = pointer;

	g_clear_pointer(&cached->module, watched_module_release);
	g_free(cached);
}

static GTree *reasons_new(void)
{
	return g_tree_new_full(compare_texts, NULL, g_free, (GDestroyNotify)g_tree_unref);
}

struct module_select *module_select_new(const struct selection *selection,
					const struct watch_method *method)
{
	struct module_select *selector = g_new(struct module_select, 1);

	*selector = (struct module_select){
		.selection = *selection,
		.method = method,
		.by_file =
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cached_module_free),
		.skipped = reasons_new(),
		.passed_over = reasons_new(),
		.left = reasons_new(),
		.matched = g_hash_table_new(NULL, NULL),
	};
	return selector;
}

void module_select_free(struct module_select *selector)
{
	g_hash_table_unref(selector->by_file);
	g_tree_unref(selector->skipped);
	g_tree_unref(selector->passed_over);
	g_tree_unref(selector->left);
	g_hash_table_unref(selector->matched);
	g_free(selector);
}

static void add_name(GTree *reasons, const char *name, const char *reason)
{
	GTree *names = g_tree_lookup(reasons, reason);

	if (!names) {
		names = g_tree_new_full(compare_texts, NULL, g_free, NULL);
		g_tree_insert(reasons, g_strdup(reason), names);
	}
	g_tree_insert(names, g_strdup(name), NULL);
}

void module_select_skip(struct module_select *selector, const char *name, const char *reason)
{
	add_name(selector->skipped, name, reason);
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

bool module_select_takes(struct module_select *selector, const char *path)
{
	return is_selected(selector, path, path);
}

static void note_left(struct module_select *selector, const struct watched_module *module)
{
	static const char *const reasons[] = {
		[LEFT_UNPROVEN] = "marked as code, but may be data",
		[LEFT_AS_READ] = "the program may read or copy them",
		[LEFT_ON_REQUEST] = "matched by --skip",
		[LEFT_WITHOUT_ROOM] = "no room for a jump",
	};

	for (guint i = 0; i < module->entries->len; i++) {
		const struct entry *entry = entry_at(module->entries, i);

		if (entry->left)
			add_name(selector->left,
				 entry->symbol ? entry->symbol :
						 watched_module_name(module, i)->symbol,
				 reasons[entry->left]);
	}
}

/* Nobody need be told of those that every program has. */
static void skip_system_library(struct module_select *selector, const char *path)
{
	static char *const usual[] = { "ld-*",	       "libc.so*",	"libm.so*",
				       "libgcc_s.so*", "libstdc++.so*", "libpthread.so*",
				       "libdl.so*",    "librt.so*",	NULL };
	const char *name = strrchr(path, '/') + 1;

	if (!text_matches_any(name, usual))
		add_name(selector->passed_over, name,
			 "the system's libraries are recorded only with --module");
}

/* Such as the shell and the compiler, which a test suite runs besides the program. */
static bool is_expected_skip(const struct module_select *selector, const char *path)
{
	static char *const folders[] = { "/bin/*",	"/sbin/*",	  "/usr/bin/*",
					 "/usr/sbin/*", "/usr/libexec/*", NULL };

	return !selector->selection.modules &&
	       (text_matches_any(path, folders) || system_path_is_library(path));
}

static bool is_of_build(const struct elf_file *file, const char *id)
{
	g_autofree char *own = elf_file_build(file).id;

	return !g_strcmp0(own, id);
}

/* Returns whether it has functions to watch. */
static bool add_functions(struct module_select *selector, struct watched_module *module,
			  const struct elf_file *file, const char *path, bool is_executable)
{
	const char *build_id = selector->selection.build_id;
	/* Some distributions have symbols for all their programs, which would then all be taken. */
	const enum search_effort effort =
		!build_id && is_expected_skip(selector, path) ? SEARCH_AT_HAND : SEARCH_EVERYWHERE;
	g_autoptr(GError) error = NULL;

	if (build_id && !is_of_build(file, build_id))
		add_name(selector->passed_over, module->name, "not the build that is checked");
	else if (!selector->selection.modules && !build_id && !is_executable &&
		 system_path_is_library(path))
		skip_system_library(selector, path);
	else if (!is_selected(selector, module->name, path))
		add_name(selector->passed_over, module->name, "no match for --module");
	else if (!watched_module_add_functions(module, file, &selector->selection, effort, &error))
		add_name(is_expected_skip(selector, path) ? selector->passed_over :
							    selector->skipped,
			 module->name, error->message);
	else
		note_left(selector, module);
	selector->has_found_any |= module->entries != NULL;
	return module->entries;
}

static struct watched_module *read_module(struct module_select *selector, const char *readable,
					  const struct code_mapping *mapping, bool is_executable)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(ElfFile) file = elf_file_open(readable, &error);
	g_autoptr(WatchedModule) module =
		file ? watched_module_new(selector->method, file, mapping->path, &error) : NULL;
	bool is_claimed =
		module && selector->method->claim && selector->method->claim(module, file);

	if (!module) {
		if (file || is_executable)
			module_select_skip(selector, strrchr(mapping->path, '/') + 1,
					   error->message);
		else /* such as the assemblies that .NET maps */
			add_name(selector->passed_over, strrchr(mapping->path, '/') + 1,
				 "not readable as ELF");
		return NULL;
	}
	module->inode = mapping->inode;
	return add_functions(selector, module, file, mapping->path, is_executable) || is_claimed ?
		       g_steal_pointer(&module) :
		       NULL;
}

static gboolean is_stale(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *unused)
{
	struct cached_module *cached = value;
	bool was_recent = cached->is_recent;

	cached->is_recent = false;
	return !was_recent;
}

static struct watched_module *find_cached(struct module_select *selector, const char *readable,
					  const struct code_mapping *mapping,
					  const struct stat *status, bool is_executable)
{
	g_autofree char *version = code_mapping_version(mapping, status);
	g_autofree char *key = g_strdup_printf("%s %d %s", version, is_executable, mapping->path);
	struct cached_module *cached = g_hash_table_lookup(selector->by_file, key);

	if (!cached) {
		cached = g_new(struct cached_module, 1);
		cached->module = read_module(selector, readable, mapping, is_executable);
		if (cached->module && ++selector->cached % MAX_CACHED == 0)
			g_hash_table_foreach_remove(selector->by_file, is_stale, NULL);
		g_hash_table_insert(selector->by_file, g_steal_pointer(&key), cached);
	}
	cached->is_recent = true;
	return cached->module ? watched_module_hold(cached->module) : NULL;
}

struct watched_module *module_select_find(struct module_select *selector,
					  const struct code_mapping *mapping, pid_t thread,
					  bool is_executable)
{
	g_autofree char *readable = NULL, *path = g_strdup(mapping->path);
	struct code_mapping named = *mapping;
	struct stat status;

	if (strstr(path, "/" PART_AGENT "/"))
		return NULL;
	if (g_str_has_suffix(path, " (deleted)"))
		*strrchr(path, ' ') = '\0';
	named.path = path;
	readable = code_mapping_find_file(mapping, thread);
	if (readable && !stat(readable, &status))
		return find_cached(selector, readable, &named, &status, is_executable);
	if (is_executable || selector->selection.modules || !system_path_is_library(path))
		module_select_skip(selector, path, "deleted or replaced since it was loaded");
	return NULL;
}

static char *list_names(GTree *names)
{
	GString *list = g_string_new(NULL);
	int count = g_tree_nnodes(names), listed = 0;

	for (GTreeNode *node = g_tree_node_first(names); node && listed < LISTED_NAMES;
	     node = g_tree_node_next(node))
		g_string_append_printf(list, "%s%.200s", listed++ ? ", " : "",
				       (char *)g_tree_node_key(node));
	if (count > listed)
		g_string_append_printf(list, " and %s more", GROUPED((uint64_t)(count - listed)));
	return g_string_free(list, false);
}

static gboolean describe_skipped(void *reason, void *names, void *lines)
{
	g_autofree char *list = list_names(names);

	g_ptr_array_add(lines, g_strdup_printf("skipped %s: %s", list, (char *)reason));
	return false;
}

static gboolean describe_left(void *reason, void *names, void *lines)
{
	g_autofree char *list = list_names(names);

	g_ptr_array_add(lines, g_strdup_printf("left %s alone (%s): %s",
					       COUNTED((uint64_t)g_tree_nnodes(names), "function"),
					       (char *)reason, list));
	return false;
}

bool module_select_has_found_any(const struct module_select *selector)
{
	return selector->has_found_any;
}

void module_select_describe(const struct module_select *selector, GPtrArray *warnings,
			    GPtrArray *notes)
{
	for (char **glob = selector->selection.modules; glob && *glob; glob++)
		if (!g_hash_table_contains(selector->matched, *glob))
			g_ptr_array_add(warnings,
					g_strdup_printf("no module matches --module %s", *glob));
	g_tree_foreach(selector->skipped, describe_skipped, warnings);
	g_tree_foreach(selector->passed_over, describe_skipped, notes);
	g_tree_foreach(selector->left, describe_left, notes);
}
