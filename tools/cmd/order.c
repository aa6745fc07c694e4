/* SPDX-License-Identifier: MIT */
#include "output/order.h"

#include "base/choice.h"
#include "base/text.h"
#include "cmd/command.h"
#include "cmd/input.h"
#include "layout/strategy.h"

static const struct format {
	const char *name;
	void (*write)(GString *out, const struct order *order);
} formats[] = { { "ld", output_ld }, { "msvc", output_msvc } };

static GPtrArray *select_modules(const struct profile *profile, char *const *globs, GError **error)
{
	g_autoptr(GPtrArray) selected = g_ptr_array_new();

	for (guint i = 0; i < profile->modules->len; i++) {
		struct module *module = profile->modules->pdata[i];

		if (globs ? text_matches_any(module->name, globs) :
			    module->kind == MODULE_KIND_EXECUTABLE || profile->modules->len == 1)
			g_ptr_array_add(selected, module);
	}
	if (globs ? selected->len : selected->len == 1)
		return g_steal_pointer(&selected);
	set_module_error(profile,
			 globs ? "no module matches --module" : "choose a module with --module",
			 error);
	return NULL;
}

static bool write_order(const struct profile *profile, const GPtrArray *modules,
			const struct strategy *strategy, const struct format *format,
			const char *path, GError **error)
{
	g_autoptr(GPtrArray) functions = strategy_order(strategy, profile, modules);
	g_autoptr(GString) out = g_string_new(NULL);
	const struct module *first = modules->pdata[0];
	g_autofree char *title = modules->len == 1 ? g_strdup(first->name) :
						     g_strdup(COUNTED(modules->len, "module"));

	format->write(out, &(struct order){ title, strategy->name, functions });
	return file_write_output(path, out, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_auto(InputOptions) input = { 0 };
	g_autofree char *format_name = NULL, *strategy_name = NULL, *output = NULL;
	g_auto(GStrv) globs = NULL;
	const GOptionEntry options[] = {
		OPTION_LIST("module", 0, &globs, "GLOB",
			    "Order these modules (default: the executable)"),
		OPTION_TEXT("strategy", 0, &strategy_name, "S",
			    "hits (the default), calls or startup"),
		OPTION_TEXT("format", 0, &format_name, "FORMAT", "ld (the default) or msvc"),
		OPTION_TEXT("output", 'o', &output, "FILE",
			    "Write to FILE instead of standard output"),
		G_OPTION_ENTRY_NULL,
	};
	g_autoptr(Profile) profile = NULL;
	g_autoptr(GPtrArray) modules = NULL;
	const struct strategy *strategy;
	const struct format *format;

	if (!command_parse_options(command, arguments, options, input_option_entries(&input),
				   error))
		return -1;
	format = CHOOSE(formats, "format", format_name, error);
	strategy = format ? strategy_find(strategy_name, error) : NULL;
	profile = strategy ? input_read_functions(&input, error) : NULL;
	modules = profile ? select_modules(profile, globs, error) : NULL;
	return modules && write_order(profile, modules, strategy, format, output, error) ? 0 : -1;
}

const struct command command_order = {
	.name = "order",
	.summary = "Write the linker file that puts the functions that ran together",
	.run = run,
};
