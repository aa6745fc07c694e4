/* SPDX-License-Identifier: MIT */
/*
 * ld gives a section to the first pattern that matches it. So the order goes just
 * before the patterns for all remaining code, and whatever a script places by name,
 * in an INSERT too, has been placed by then.
 */
#include "link/script.h"

#include <string.h>

#include "base/file.h"
#include "base/symbol.h"
#include "link/handover.h"

#define MAX_SCRIPT_BYTES (256 << 20)
#define RULE "==================================================\n"

/* The statements for the compiler's groups, and then the one for any .text.NAME. */
#define GROUP_NAME \
	"\\.text(?:\\.\\*_unlikely|\\.(?:unlikely|exit|startup|hot|sorted)(?:\\.?\\*)?)?(?![\\w.*])"
#define GROUP                                                               \
	"\\*\\s*\\((?:\\s*(?:" GROUP_NAME "|SORT\\w*\\s*\\(\\s*" GROUP_NAME \
	"\\s*\\)))+\\s*\\)[\\s;]*"
#define FLAGS "INPUT_SECTION_FLAGS\\s*\\([^()]*\\)\\s*"
#define EXCLUSION "EXCLUDE_FILE\\s*\\(([^()]*)\\)\\s*"
#define NARROWING "(?:" FLAGS ")?(?:" EXCLUSION ")?"
#define ALL_THE_REST                                  \
	"(?:KEEP\\s*\\(\\s*)?" NARROWING "\\*\\s*\\(" \
	"(?:\\s|" EXCLUSION "|[^()\\s]++(?=\\s))*?\\.text\\.?\\*(?=[\\s)])"
#define REMAINING_CODE "(?<=[\\s{;])(?:" NARROWING GROUP ")*(?<rest>" ALL_THE_REST ")"

/* The rest of an output section, and then its region, segments and filling. */
#define END_OF_OUTPUT "[^}]*\\}((?:\\s*(?:AT\\s*)?[>:=]\\s*\\w+)*)(?:\\s*,)?"

#define FINI_THEN "(?s)(  \\.text +:\\n.*?)(  \\.fini +:\\n.*?\\}\\n)"

static bool scripts_may_have(const struct linker_line *line, const char *pattern)
{
	for (guint i = 0; i < line->arguments->len; i++) {
		const struct argument *argument = line_argument(line, i);
		g_autoptr(GString) script = NULL;

		if (argument->kind != ARGUMENT_SCRIPT)
			continue;
		if (g_file_test(argument->value, G_FILE_TEST_IS_REGULAR))
			script = file_read(NULL, argument->value, MAX_SCRIPT_BYTES, NULL);
		if (!script || strstr(script->str, "INCLUDE") ||
		    g_regex_match_simple(pattern, script->str, G_REGEX_RAW, 0))
			return true;
	}
	return false;
}

bool script_may_place_code(const struct linker_line *line)
{
	return scripts_may_have(line, "[(\\s]\\.text[\\s)]");
}

bool script_may_name_output(const struct linker_line *line)
{
	return scripts_may_have(line, "\\bOUTPUT\\s*\\(");
}

static char *without_comments(const char *script)
{
	char *text = g_strdup(script);

	for (char *start = text, *end;
	     (start = strstr(start, "/*")) && (end = strstr(start + 2, "*/"));) {
		/* In a pattern for files, it begins no comment. */
		if (start > text && !g_ascii_isspace(start[-1]) && !strchr(";{})", start[-1]))
			start++;
		else
			memset(start, ' ', (size_t)(end - start) + strlen("*/"));
	}
	return text;
}

/*
 * `kind` is ".text" or ".ltext". Returns -1 if there is none. `rest` gets the last statement,
 * as far as its .text.*
 */
static int find_remaining_code(const char *script, const char *kind, char **rest)
{
	g_autoptr(GString) pattern = g_string_new(REMAINING_CODE);
	g_autofree char *text = without_comments(script);
	g_autoptr(GMatchInfo) match = NULL;
	g_autoptr(GRegex) regex = NULL;
	int start = -1;

	g_string_replace(pattern, ".text", kind, 0);
	regex = g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
	if (!g_regex_match(regex, text, 0, &match))
		return -1;
	g_match_info_fetch_pos(match, 0, &start, NULL);
	if (rest)
		*rest = g_match_info_fetch_named(match, "rest");
	return start;
}

/* That group of every match, each with a space before it. */
static char *collect(const char *pattern, int group, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GString *all = g_string_new(NULL);

	for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *found = g_match_info_fetch(match, group);

		g_string_append_printf(all, " %s", found);
	}
	return g_string_free(all, false);
}

/* What the statement leaves for a later one to place, our patterns must leave too. */
static char *narrowed_like(const char *statement, const char *patterns)
{
	g_autofree char *flags = collect(FLAGS, 0, statement);
	g_autofree char *files = collect(EXCLUSION, 1, statement);
	g_autofree char *narrowing =
		*files ? g_strdup_printf("%s EXCLUDE_FILE(%s) ", flags, files) : g_strdup(flags);
	GString *narrowed = g_string_new(NULL);

	for (const char *end; (end = strchr(patterns, '\n')); patterns = end + 1)
		g_string_append_len(g_string_append(narrowed, narrowing), patterns,
				    end + 1 - patterns);
	return g_string_free(narrowed, false);
}

static bool insert_before_the_rest(GString *script, const char *kind, const char *patterns)
{
	g_autofree char *rest = NULL, *narrowed = NULL;
	int place = find_remaining_code(script->str, kind, &rest);

	if (place < 0)
		return false;
	narrowed = narrowed_like(rest, patterns);
	g_string_insert(script, place, narrowed);
	return true;
}

/* Behind the other code and in its region, where ld puts what no script places. */
static void add_large_output(GString *script, const char *patterns)
{
	g_autoptr(GRegex) regex = g_regex_new(END_OF_OUTPUT, G_REGEX_RAW, 0, NULL);
	g_autofree char *text = without_comments(script->str), *region = NULL, *output = NULL;
	g_autoptr(GMatchInfo) match = NULL;
	int end = find_remaining_code(script->str, ".text", NULL);

	if (end < 0 ||
	    !g_regex_match_full(regex, text, -1, end, G_REGEX_MATCH_ANCHORED, &match, NULL))
		return;
	g_match_info_fetch_pos(match, 0, NULL, &end);
	region = g_match_info_fetch(match, 1);
	output = g_strdup_printf("\n.ltext : {\n%s*(.ltext .ltext.*) }%s\n", patterns, region);
	g_string_insert(script, end, output);
}

static bool insert_patterns(GString *script, const struct script_edit *edit, GError **error)
{
	if (*edit->large_patterns &&
	    !insert_before_the_rest(script, LARGE_TEXT, edit->large_patterns) &&
	    edit->may_gather_large_code)
		add_large_output(script, edit->large_patterns);
	return insert_before_the_rest(script, ".text", edit->patterns) ||
	       fail(error,
		    "its linker script has no plain *(.text.*) that an order could go before");
}

/* .fini runs at every exit, and behind the cold code it costs a window of its own. */
static char *with_fini_first(const char *script)
{
	g_autoptr(GRegex) regex = g_regex_new(FINI_THEN, G_REGEX_RAW, 0, NULL);

	return g_regex_replace(regex, script, -1, 0, "\\2\\1", 0, NULL);
}

/* The user's script that has the patterns. ld prints only the last, but finds it through -L. */
static char *find_own_script(const struct linker_line *line, const char *printed,
			     struct argument **argument)
{
	for (guint i = 0; i < line->arguments->len; i++) {
		g_autoptr(GString) content = NULL;

		if (line_argument(line, i)->kind != ARGUMENT_SCRIPT)
			continue;
		*argument = line_argument(line, i);
		content = file_read(NULL, (*argument)->value, MAX_SCRIPT_BYTES, NULL);
		if (content && find_remaining_code(content->str, ".text", NULL) >= 0)
			return g_strdup(content->str);
	}
	return g_strdup(printed);
}

bool script_insert_order(struct linker_line *line, const struct script_edit *edit, GError **error)
{
	const char *start = strstr(edit->verbose, "\n" RULE);
	const char *end = start ? g_strrstr(start + 1, "\n" RULE) : NULL;
	g_autofree char *printed = end ? g_strndup(start + 1 + strlen(RULE),
						   (size_t)(end - start) - 1 - strlen(RULE)) :
					 NULL;
	struct argument *argument = NULL;
	g_autofree char *base = NULL;
	g_autoptr(GString) script = NULL;

	if (!printed)
		return fail(error, "the linker does not say which script it uses");
	if (!strstr(edit->verbose, "using internal linker script"))
		base = find_own_script(line, printed, &argument);
	else if (edit->may_move_fini && !line_value(line, ARGUMENT_SCRIPT))
		base = with_fini_first(printed);
	else
		base = g_strdup(printed);
	script = g_string_new(base);
	if (!insert_patterns(script, edit, error))
		return false;
	if (argument)
		line_replace_file(line, argument, edit->path);
	else
		line_add(line, "-dT", edit->path);
	return scratch_write(edit->path, script, error);
}
