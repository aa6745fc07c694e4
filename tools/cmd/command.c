/* SPDX-License-Identifier: MIT */
#include "cmd/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

void print_version(void)
{
	puts(PACKAGE_STRING);
}

static gboolean on_version(const char *option, const char *value, void *data, GError **error)
{
	(void)option;
	(void)value;
	(void)data;
	(void)error;
	print_version();
	exit(EXIT_SUCCESS);
}

/* GLib keeps only the last value of an option that takes one, so it is told that they are lists. */
struct single_option {
	const GOptionEntry *entry;
	char **values;
};

static void single_option_free(void *option)
{
	g_strfreev(((struct single_option *)option)->values);
	g_free(option);
}

static void add_entries(GOptionContext *context, const GOptionEntry *entries, GPtrArray *singles)
{
	for (; entries && entries->long_name; entries++) {
		GOptionEntry table[] = { *entries, G_OPTION_ENTRY_NULL };

		if (entries->arg == G_OPTION_ARG_FILENAME) {
			struct single_option *option = g_new0(struct single_option, 1);

			option->entry = entries;
			table->arg = G_OPTION_ARG_FILENAME_ARRAY;
			table->arg_data = &option->values;
			g_ptr_array_add(singles, option);
		}
		g_option_context_add_main_entries(context, table, NULL);
	}
}

/* It is no error, since a script may put its user's options after its own. */
static void take_last_value(const struct single_option *option)
{
	const char *last = option->values[g_strv_length(option->values) - 1];

	for (char **value = option->values; *value; value++)
		if (strcmp(*value, last) != 0)
			say("warning: --%s takes one value, so \"%s\" replaces \"%s\"",
			    option->entry->long_name, last, *value);
	*(char **)option->entry->arg_data = g_strdup(last);
}

char **command_parse(const struct command *command, char **arguments, const GOptionEntry *options,
		     const GOptionEntry *more_options, GError **error)
{
	static const GOptionEntry common[] = { { "version", 0, G_OPTION_FLAG_NO_ARG,
						 G_OPTION_ARG_CALLBACK, (void *)on_version,
						 "Show the version", NULL },
					       G_OPTION_ENTRY_NULL };
	g_autoptr(GPtrArray) singles = g_ptr_array_new_with_free_func(single_option_free);
	g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
	g_autofree char *name = g_strconcat("hotorder ", command->name, NULL);
	g_autofree char *manual = g_strdup_printf("See hotorder-%s(1).", command->name);
	g_auto(GStrv) rest = g_strdupv(arguments);
	g_autoptr(GError) failure = NULL;

	g_set_prgname(name);
	g_option_context_set_summary(context, command->summary);
	g_option_context_set_description(context, manual);
	g_option_context_set_strict_posix(context, command->takes_command || command->runs_program);
	add_entries(context, more_options, singles);
	add_entries(context, options, singles);
	add_entries(context, common, singles);
	if (!g_option_context_parse_strv(context, &rest, &failure)) {
		g_set_error(error, HOTORDER_ERROR, ERROR_USAGE, "%s; see `%s --help`",
			    failure->message, name);
		return NULL;
	}
	for (guint i = 0; i < singles->len; i++)
		if (((struct single_option *)singles->pdata[i])->values)
			take_last_value(singles->pdata[i]);
	return g_strdupv(rest + (g_strcmp0(rest[1], "--") ? 1 : 2));
}

bool command_parse_options(const struct command *command, char **arguments,
			   const GOptionEntry *options, const GOptionEntry *more_options,
			   GError **error)
{
	g_auto(GStrv) rest = command_parse(command, arguments, options, more_options, error);

	if (rest && *rest)
		return fail_usage(error, "\"%s\" is not an option; see `hotorder %s --help`", *rest,
				  command->name);
	return rest;
}

bool parse_number(const char *text, const char *what, uint64_t least, uint64_t most,
		  uint64_t *number, GError **error)
{
	return g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
	       fail_usage(error, "%s is \"%s\", not a whole number from %" PRIu64 " to %" PRIu64,
			  what, text, least, most);
}

bool parse_percent(const char *text, const char *what, double most, double *percent, GError **error)
{
	char *end = NULL;

	if (!text)
		return true;
	*percent = g_ascii_strtod(text, &end);
	return (end != text && (!*end || g_str_equal(end, "%")) && *percent >= 0 &&
		*percent <= most) ||
	       fail_usage(error, "%s is \"%s\", not a percentage from 0 to %.0f", what, text, most);
}

bool parse_format(const char *text, bool *is_json, GError **error)
{
	static const struct format {
		const char *name;
	} formats[] = { { "table" }, { "json" } };
	const struct format *format = CHOOSE(formats, "format", text, error);

	*is_json = format == &formats[1];
	return format;
}
