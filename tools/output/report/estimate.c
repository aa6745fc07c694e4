/* SPDX-License-Identifier: MIT */
#include "output/report/estimate.h"

#include "base/text.h"
#include "elf/relocations.h"

#define WORTHWHILE_PERCENT 3 /* of the process */

static const struct estimated_module *module_at(const struct estimate *estimate, guint index)
{
	return &g_array_index(estimate->modules, struct estimated_module, index);
}

static bool is_worthwhile(const struct estimated_module *module, uint64_t kib)
{
	return !module->is_shared && count_or_zero(kib) > WORTHWHILE_KIB &&
	       100 * kib >= WORTHWHILE_PERCENT * module->process_kib;
}

static void put_row(GString *out, const struct estimated_module *module)
{
	g_string_append_printf(out, "%10s %12s %12s  ", count_text(module->rss_kib).text,
			       count_text(module->order_kib).text,
			       count_text(module->relocations_kib).text);
	text_append_printable(out, module->path);
	g_string_append(out, module->is_shared ? " (shared)\n" : "\n");
}

static void put_modules(GString *out, const struct estimate *estimate)
{
	const struct estimated_module *first = module_at(estimate, 0);

	g_string_append_printf(out, "%10s %12s %12s\n%10s %12s %12s  MODULE\n", "RESIDENT",
			       "ORDERING", "RELOCATIONS", "KiB", "WOULD SAVE", "WOULD SAVE");
	for (guint i = 1; i < estimate->modules->len; i++) {
		if (first && estimated_saving(first) >= estimated_saving(module_at(estimate, i)))
			put_row(out, g_steal_pointer(&first));
		put_row(out, module_at(estimate, i));
	}
	if (first)
		put_row(out, first);
	g_string_append_printf(
		out,
		"\nThe largest process ends with %s KiB resident. The ordering figure is for this work only.\n"
		"A shared module's pages serve other processes too, so little of its saving is real.\n\n",
		GROUPED(estimate->rss_kib));
}

/* Returns whether there was any module to name. */
static bool put_worthwhile(GString *out, const struct estimate *estimate, bool of_order)
{
	bool any = false;

	for (guint i = 0; i < estimate->modules->len; i++) {
		const struct estimated_module *module = module_at(estimate, i);
		const uint64_t kib = of_order ? module->order_kib : module->relocations_kib;

		if (!is_worthwhile(module, kib))
			continue;
		g_string_append_printf(out, "Worth it: %s ",
				       of_order ? "ordering" : "packing the relocations of");
		text_append_printable(out, module->path);
		g_string_append_printf(out, " would save about %s KiB, or %.0f%% of its process.\n",
				       GROUPED(kib),
				       100.0 * (double)kib / (double)module->process_kib);
		any = true;
	}
	return any;
}

static void put_next_commands(GString *out, char *const *command)
{
	g_autofree char *line = text_for_shell_command(command);

	g_string_append(out, "  Build it with -ffunction-sections and with symbols, and then:\n"
			     "    hotorder record --no-rebuild -- ");
	text_append_printable(out, line);
	g_string_append(out, "\n    hotorder link cc OBJECTS -o BINARY\n"
			     "    hotorder verify BINARY\n");
}

static bool has_go(const struct estimate *estimate)
{
	for (guint i = 0; i < estimate->modules->len; i++)
		if (module_at(estimate, i)->is_go)
			return true;
	return false;
}

void output_estimate_table(GString *out, const struct estimate *estimate)
{
	put_modules(out, estimate);
	if (has_go(estimate))
		g_string_append(out, "Go cannot be ordered: its linker lays out its own code.\n");
	if (put_worthwhile(out, estimate, true))
		put_next_commands(out, estimate->command);
	else if (module_at(estimate, 0)->order_kib != ABSENT)
		g_string_append_printf(
			out,
			"Ordering is not worth it: no module that is not shared would save %d KiB and %d%%.\n",
			WORTHWHILE_KIB, WORTHWHILE_PERCENT);
	else if (!module_at(estimate, 0)->is_go)
		g_string_append(out,
				"What ordering would save of the executable cannot be told.\n");
	if (put_worthwhile(out, estimate, false))
		g_string_append(out, "  Link with " PACKING_OPTION
				     ". That holds for any work, and needs glibc 2.36.\n");
}

json_object *estimate_json(const struct estimate *estimate)
{
	json_object *top = json_object_new_object(), *modules = json_object_new_array();

	for (guint i = 0; i < estimate->modules->len; i++) {
		const struct estimated_module *module = module_at(estimate, i);
		json_object *each = json_object_new_object(), *saving = json_object_new_object();

		json_put_text(each, "path", module->path);
		json_put_count(each, "rss_kib", module->rss_kib);
		json_put_count(saving, "order", module->order_kib);
		json_put_count(saving, "relocations", module->relocations_kib);
		json_object_object_add(each, "saving_kib", saving);
		json_object_object_add(each, "shared", json_object_new_boolean(module->is_shared));
		json_object_array_add(modules, each);
	}
	json_object_object_add(top, "modules", modules);
	json_put_count(top, "rss_kib", estimate->rss_kib);
	return top;
}
