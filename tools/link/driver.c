/* SPDX-License-Identifier: MIT */
/* With -###, gcc and clang run nothing, and print each command on a line that begins with a space.
 */
#include "link/driver.h"

#include <string.h>

#include "base/text.h"
#include "elf/relocations.h"
#include "link/step.h"

#define PROGRAM_PATH "COMPILER_PATH" /* where gcc has collect2 look for the linker */
#define LINKER_NAME "(^|[-/])(ld(\\.(bfd|gold|lld|mold))?|mold)(-[0-9]+)?$"

static bool is_pipe(const char *path)
{
	struct stat status;

	return !strcmp(path, "/dev/stdin") || (!stat(path, &status) && S_ISFIFO(status.st_mode));
}

bool driver_can_ask(char *const *command)
{
	for (char *const *word = command + 1; *word; word++)
		if (strchr(*word, '@') && is_pipe(strchr(*word, '@') + 1))
			return false;
	return true;
}

static bool reads_a_pipe(char *const *words)
{
	for (char *const *word = words + 1; *word; word++) {
		g_auto(GStrv) parts = g_strsplit_set(*word, ",=", 0);

		if (!strcmp(*word, "-") && strcmp(word[-1], "-Xlinker") != 0)
			return true;
		for (char **part = parts; *part; part++)
			if (is_pipe(*part))
				return true;
	}
	return false;
}

static bool is_object(const char *word)
{
	return *word != '-' && (g_str_has_suffix(word, ".o") || g_str_has_suffix(word, ".a"));
}

/*
 * Given a response file, gcc hides the link's arguments in one of its own. So it
 * gets the words, with one object of each row, or they might not fit in a command.
 */
static char **question_for(char *const *command)
{
	g_auto(GStrv) words = response_files_expand(command);
	g_autoptr(GStrvBuilder) question = g_strv_builder_new();

	for (size_t i = 0; words[i]; i++)
		if (i < 2 || !is_object(words[i]) || !is_object(words[i - 1]) ||
		    !is_object(words[i - 2]))
			g_strv_builder_add(question, text_after_mark(words[i]));
	g_strv_builder_add(question, "-###");
	return g_strv_builder_end(question);
}

/* The linker and its arguments, if the command is a link. gcc's -wrapper comes before it. */
static char *const *find_link(const struct driver *driver, char *const *words)
{
	if (driver->kind == DRIVER_CLANG)
		return g_strv_contains((const char *const *)words, "-m") &&
				       !g_str_has_prefix(words[1], "-cc1") ?
			       words :
			       NULL;
	while (*words && !g_str_has_suffix(*words, "/collect2"))
		words++;
	return *words ? words : NULL;
}

static void take_link(struct driver *driver, char *const *words)
{
	line_clear(&driver->line);
	line_parse(&driver->line, *words, words);
	driver->links = !line_value(&driver->line, ARGUMENT_NO_PROGRAM);
}

static void take_program_path(struct driver *driver, const char *path)
{
	driver->linker_environment =
		g_environ_setenv(driver->linker_environment, PROGRAM_PATH, path, true);
}

static void read_answer(struct driver *driver, const char *answer)
{
	g_auto(GStrv) lines = g_strsplit(answer, "\n", 0);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) words = NULL;

		if (g_str_has_prefix(*line, "COLLECT_GCC="))
			driver->kind = DRIVER_GCC;
		else if (g_str_has_prefix(*line, "InstalledDir:"))
			driver->kind = DRIVER_CLANG;
		else if (g_str_has_prefix(*line, PROGRAM_PATH "="))
			take_program_path(driver, strchr(*line, '=') + 1);
		if (driver->kind && **line == ' ' &&
		    g_shell_parse_argv(*line, NULL, &words, NULL) && words[1] &&
		    find_link(driver, words))
			take_link(driver, find_link(driver, words));
	}
}

bool driver_ask(struct driver *driver, char *const *command, char *const *environment,
		GError **error)
{
	g_auto(GStrv) question = question_for(command);
	g_auto(Step) step = { 0 };
	const char *answer;

	driver->linker_environment =
		g_environ_setenv(g_strdupv((char **)environment), "LC_ALL", "C", true);
	driver->reads_a_pipe = reads_a_pipe(question);
	if (g_regex_match_simple(LINKER_NAME, *command, G_REGEX_RAW, 0) &&
	    !g_str_has_suffix(question[1], "-run")) {
		driver->kind = DRIVER_NONE;
		take_link(driver, command);
		return true;
	}
	if (!step_run(&step, question, environment, true, error))
		return false;
	read_answer(driver, step.errors->str);
	answer = step.errors->str;
	/* gcc finds objects for LTO by itself. clang warns of a flag that it has no use for. */
	driver->takes_function_sections =
		(driver->kind == DRIVER_GCC || strstr(answer, " \"-cc1\" ") ||
		 strstr(answer, " \"-plugin-opt=")) &&
		!strstr(answer, "-ffunction-sections") &&
		!g_strv_contains((const char *const *)question, "-ffunction-sections") &&
		!g_strv_contains((const char *const *)question, "-fno-function-sections");
	driver->records_options = strstr(answer, "\"-dwarf-debug-flags\"") ||
				  strstr(answer, "\"-record-command-line\"");
	return true;
}

char **driver_command_with(const struct driver *driver, char *const *command, const char *stand_in,
			   bool add_function_sections)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *directory = g_path_get_dirname(stand_in);
	g_autofree char *option = driver->kind == DRIVER_GCC ?
					  g_strconcat("-B", directory, "/", NULL) :
					  g_strconcat("--ld-path=", stand_in, NULL);

	g_strv_builder_add(builder, driver->kind == DRIVER_NONE ? stand_in : *command);
	g_strv_builder_addv(builder, (const char **)command + 1);
	if (driver->kind != DRIVER_NONE)
		g_strv_builder_add_many(builder, option,
					add_function_sections ? "-ffunction-sections" : NULL, NULL);
	return g_strv_builder_end(builder);
}

char **driver_command_packing(const struct driver *driver, char *const *command)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_addv(builder, (const char **)command);
	if (driver->kind == DRIVER_NONE)
		g_strv_builder_add_many(builder, "-z", PACKING_KEYWORD, NULL);
	else
		g_strv_builder_add(builder, PACKING_OPTION);
	return g_strv_builder_end(builder);
}

void driver_clear(struct driver *driver)
{
	g_strfreev(driver->linker_environment);
	line_clear(&driver->line);
}
