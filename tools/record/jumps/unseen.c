/* SPDX-License-Identifier: MIT */
#include "record/jumps/unseen.h"

#include <string.h>

#include "elf/program.h"
#include "record/jumps/jump-run.h"
#include "record/preload.h"

static bool maps_any(const GArray *mappings, const char *part)
{
	for (guint i = 0; i < mappings->len; i++)
		if (strstr(g_array_index(mappings, struct code_mapping, i).path, part))
			return true;
	return false;
}

/* Returns false if it is too early to tell. */
static bool judge(const struct unseen *unseen, pid_t process, const char *path)
{
	struct program program = program_inspect(path);
	g_auto(MemoryMap) map = { 0 };
	const char *reason;

	if (!program.has_symbols || !module_select_takes(unseen->selector, path) ||
	    !memory_map_read(&map, process, NULL) || maps_any(map.shared, RUN_FILE_MARK) ||
	    maps_any(map.code, "/" PART_AGENT "/"))
		return true;
	if (!map.code->len) /* it is ending */
		return false;
	if (program.is_privileged)
		reason = PRIVILEGED_REASON;
	else if (!unseen->has_agent)
		reason = "started by the process of -p; --traps follows those";
	else if (!program.has_glibc_loader)
		reason =
			"static or without glibc, and not the command itself; --traps records those";
	else if (maps_any(map.code, "/libc.so")) /* which the loader maps after any preloads */
		reason = "started without our environment; --traps records those";
	else
		return false;
	module_select_skip(unseen->selector, strrchr(path, '/') + 1, reason);
	return true;
}

static void look(struct unseen *unseen, bool judges)
{
	g_autoptr(GArray) processes = process_descendants(unseen->root);
	g_autoptr(GHashTable) before = unseen->judged;

	if (unseen->has_agent)
		g_array_append_val(processes, unseen->root);
	unseen->judged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < processes->len; i++) {
		pid_t process = g_array_index(processes, pid_t, i);
		g_autofree char *path = process_executable(process);
		g_autofree char *key = path ? g_strdup_printf("%d %s", process, path) : NULL;

		if (key &&
		    (!judges || g_hash_table_contains(before, key) || judge(unseen, process, path)))
			g_hash_table_add(unseen->judged, g_steal_pointer(&key));
	}
}

void unseen_init(struct unseen *unseen, struct module_select *selector, pid_t root, bool has_agent)
{
	*unseen = (struct unseen){ selector, root, has_agent,
				   g_hash_table_new(g_str_hash, g_str_equal) };
	look(unseen, false);
}

void unseen_clear(struct unseen *unseen)
{
	g_hash_table_unref(unseen->judged);
}

void unseen_look(struct unseen *unseen)
{
	look(unseen, true);
}
