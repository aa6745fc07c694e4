/* SPDX-License-Identifier: MIT */
#include "output/report/memory.h"

#include <string.h>

#include "base/text.h"

static const struct {
	const char *title, *key;
} parts[MEMORY_PARTS] = {
	[PART_CODE] = { "CODE", "code_kib" },
	[PART_READ_ONLY] = { "READ-ONLY", "read_only_kib" },
	[PART_RELOCATIONS] = { "RELOCATIONS", "relocations_kib" },
	[PART_WRITTEN] = { "WRITTEN", "written_kib" },
};

#define PART_WIDTH 12

static bool is_named(const struct module_memory *module, const char *path)
{
	const char *rest =
		g_str_has_prefix(module->path, path) ? module->path + strlen(path) : NULL;

	return rest && (!*rest || g_str_equal(rest, " (deleted)"));
}

struct module_memory *memory_find(const struct memory *memory, const char *path)
{
	for (guint i = 0; memory->modules && i < memory->modules->len; i++)
		if (is_named(memory_module(memory, i), path))
			return memory_module(memory, i);
	return NULL;
}

static struct memory_share share_of(const struct module_memory *module)
{
	return (struct memory_share){ module_memory_rss(module),
				      module->code_pss_kib + module->data_pss_kib };
}

struct memory_share memory_total(const struct memory *memory)
{
	struct memory_share total = {
		memory->heap.rss_kib + memory->stack.rss_kib + memory->other_files.rss_kib,
		memory->heap.pss_kib + memory->stack.pss_kib + memory->other_files.pss_kib
	};

	for (guint i = 0; i < memory->modules->len; i++) {
		total.rss_kib += share_of(memory_module(memory, i)).rss_kib;
		total.pss_kib += share_of(memory_module(memory, i)).pss_kib;
	}
	return total;
}

static void put_row(GString *out, const uint64_t *parts_kib, struct memory_share share,
		    const char *name)
{
	for (size_t part = 0; part < MEMORY_PARTS; part++)
		g_string_append_printf(out, "%*s", PART_WIDTH,
				       parts_kib ? GROUPED(parts_kib[part]) : "");
	g_string_append_printf(out, " %10s %10s  ", GROUPED(share.rss_kib), GROUPED(share.pss_kib));
	text_append_printable(out, name);
	g_string_append_c(out, '\n');
}

void output_memory_table(GString *out, const struct memory *memory)
{
	for (size_t part = 0; part < MEMORY_PARTS; part++)
		g_string_append_printf(out, "%*s", PART_WIDTH, parts[part].title);
	g_string_append_printf(out, " %10s %10s  KiB IN\n", "RSS", "PSS");
	for (guint i = 0; i < memory->modules->len; i++)
		put_row(out, memory_module(memory, i)->parts_kib,
			share_of(memory_module(memory, i)), memory_module(memory, i)->path);
	put_row(out, NULL, memory->other_files, "other files");
	put_row(out, NULL, memory->heap, "heap");
	put_row(out, NULL, memory->stack, "stack");
	put_row(out, NULL, memory_total(memory), "all");
}

static json_object *share_value(struct memory_share share)
{
	json_object *value = json_object_new_object();

	json_put_count(value, "rss_kib", share.rss_kib);
	json_put_count(value, "pss_kib", share.pss_kib);
	return value;
}

json_object *memory_json(const struct memory *memory)
{
	json_object *top, *modules;

	if (!memory->modules)
		return NULL;
	top = share_value(memory_total(memory));
	modules = json_object_new_array();
	for (guint i = 0; i < memory->modules->len; i++) {
		const struct module_memory *module = memory_module(memory, i);
		json_object *each = share_value(share_of(module));

		json_put_text(each, "path", module->path);
		for (size_t part = 0; part < MEMORY_PARTS; part++)
			json_put_count(each, parts[part].key, module->parts_kib[part]);
		json_put_count(each, "cold_kib", module->cold_kib);
		json_object_array_add(modules, each);
	}
	json_object_object_add(top, "modules", modules);
	json_object_object_add(top, "other_files", share_value(memory->other_files));
	json_object_object_add(top, "heap", share_value(memory->heap));
	json_object_object_add(top, "stack", share_value(memory->stack));
	return top;
}
