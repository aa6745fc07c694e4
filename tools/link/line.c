/* SPDX-License-Identifier: MIT */
#include "link/line.h"

#include <stdio.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/libiberty.h>

/* Those that matter to us, and those whose value could be taken for one that does. */
static const struct option {
	const char *names; /* between spaces */
	enum argument_kind kind;
	bool has_value;
} options[] = {
	{ " o output ", ARGUMENT_OUTPUT, true },
	{ " l library ", ARGUMENT_LIBRARY, true },
	{ " L library-path ", ARGUMENT_LIBRARY_PATH, true },
	{ " T script dT default-script ", ARGUMENT_SCRIPT, true },
	{ " Map ", ARGUMENT_MAP, true },
	{ " M print-map ", ARGUMENT_PRINT_MAP, false },
	{ " dependency-file ", ARGUMENT_DEPENDENCY_FILE, true },
	{ " symbol-ordering-file section-ordering-file call-graph-ordering-file ", ARGUMENT_ORDER,
	  true },
	{ " sort-section ", ARGUMENT_OVERRULES_ORDER, true },
	{ " unique ", ARGUMENT_OVERRULES_ORDER, false },
	{ " s S x strip-all strip-debug discard-all separate-debug-file ", ARGUMENT_STRIP, false },
	{ " retain-symbols-file ", ARGUMENT_STRIP, true },
	{ " r i Ur relocatable version help ", ARGUMENT_NO_PROGRAM, false },
	{ " gc-sections ", ARGUMENT_ACTS_ON_SECTIONS, false },
	{ " icf ", ARGUMENT_ACTS_ON_SECTIONS, true },
	{ " e h m u y z R entry soname rpath rpath-link plugin plugin-opt mllvm just-symbols "
	  "exclude-libs Ttext Tdata Tbss Ttext-segment Trodata-segment Tldata-segment ",
	  ARGUMENT_OTHER, true },
};

static const struct option *find_option(const char *name, size_t length)
{
	g_autofree char *spaced = g_strdup_printf(" %.*s ", (int)length, name);

	for (size_t i = 0; !memchr(name, ' ', length) && i < G_N_ELEMENTS(options); i++)
		if (strstr(options[i].names, spaced))
			return &options[i];
	return NULL;
}

/* A long option may have one dash, unless it begins with an o: -output=x names "utput=x". */
static struct argument parse_argument(const char *word, const char *next)
{
	struct argument argument = { ARGUMENT_INPUT, { word, NULL }, word };
	const struct option *option;
	const char *name, *end;

	if (*word != '-' || !word[1])
		return argument;
	name = word + (word[1] == '-' ? 2 : 1);
	end = word[1] == 'o' ? name + 1 : strchrnul(name, '=');
	option = find_option(name, (size_t)(end - name));
	if (!option && strchr("lLT", word[1])) {
		end = name + 1;
		option = find_option(name, 1);
	}
	argument.kind = option ? option->kind : ARGUMENT_OTHER;
	argument.value = *end == '=' && end > name + 1 ? end + 1 : end;
	if (option && option->has_value && !*end && next)
		argument.value = argument.words[1] = next;
	if (word[1] == 'z' && !strcmp(word[2] ? word + 2 : argument.value, "nosectionheader"))
		argument.kind = ARGUMENT_STRIP;
	return argument;
}

char **response_files_expand(char *const *words)
{
	char **expanded = (char **)words, **copy;
	int count = (int)g_strv_length(expanded);

	expandargv(&count, &expanded);
	copy = g_strdupv(expanded);
	if (expanded != words)
		freeargv(expanded);
	return copy;
}

static const char *keep(struct linker_line *line, const char *text)
{
	return text ? g_string_chunk_insert(line->strings, text) : NULL;
}

void line_parse(struct linker_line *line, const char *program, char *const *words)
{
	g_auto(GStrv) expanded = response_files_expand(words);

	line->strings = g_string_chunk_new(4096);
	line->arguments = g_array_new(false, false, sizeof(struct argument));
	line->program = keep(line, program);
	line->had_response_file =
		!g_strv_equal((const char *const *)words, (const char *const *)expanded);
	for (char **word = expanded + 1; *word; word++) {
		struct argument argument = parse_argument(keep(line, word[0]), keep(line, word[1]));

		g_array_append_val(line->arguments, argument);
		if (argument.words[1])
			word++;
	}
}

void line_clear(struct linker_line *line)
{
	g_clear_pointer(&line->arguments, g_array_unref);
	g_clear_pointer(&line->strings, g_string_chunk_free);
}

const struct argument *line_last(const struct linker_line *line, enum argument_kind kind)
{
	for (guint i = line->arguments->len; i--;)
		if (line_argument(line, i)->kind == kind)
			return line_argument(line, i);
	return NULL;
}

const char *line_value(const struct linker_line *line, enum argument_kind kind)
{
	const struct argument *argument = line_last(line, kind);

	return argument ? argument->value : NULL;
}

const char *line_output(const struct linker_line *line)
{
	const char *output = line_value(line, ARGUMENT_OUTPUT);

	return output ? output : "a.out";
}

char *line_find_file(const struct linker_line *line, const char *name)
{
	for (guint i = 0; i < line->arguments->len; i++) {
		const struct argument *argument = line_argument(line, i);
		g_autofree char *path = argument->kind == ARGUMENT_LIBRARY_PATH ?
						g_build_filename(argument->value, name, NULL) :
						NULL;

		if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return g_steal_pointer(&path);
	}
	return NULL;
}

void line_add(struct linker_line *line, const char *option, const char *value)
{
	struct argument argument = { ARGUMENT_OTHER,
				     { keep(line, option), keep(line, value) },
				     NULL };

	g_array_append_val(line->arguments, argument);
}

void line_replace_file(struct linker_line *line, struct argument *argument, const char *path)
{
	const char *name = argument->words[0] + strspn(argument->words[0], "-");

	argument->value = keep(line, path);
	if (argument->kind == ARGUMENT_SCRIPT)
		*argument = (struct argument){ ARGUMENT_SCRIPT,
					       { *name == 'd' ? "-dT" : "-T", argument->value },
					       argument->value };
	else
		*argument = (struct argument){ ARGUMENT_INPUT,
					       { argument->value, NULL },
					       argument->value };
}

static char **through_response_file(char *const *command, const char *path, GError **error)
{
	g_autofree char *reference = g_strconcat("@", path, NULL);
	FILE *stream = fopen(path, "we");
	bool is_written = stream && !writeargv(command + 1, stream);

	if (stream && !fclose(stream) && is_written)
		return g_strdupv((char *[]){ *command, reference, NULL });
	error_set_errno(error, "cannot write %s", path);
	return NULL;
}

char **line_command(const struct linker_line *line, unsigned int without, const char *output,
		    const char *const *more, const char *response_file, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) command = NULL;

	g_strv_builder_add(builder, line->program);
	for (guint i = 0; i < line->arguments->len; i++) {
		const struct argument *argument = line_argument(line, i);

		if (argument->kind != ARGUMENT_OUTPUT && !(without & 1u << argument->kind))
			g_strv_builder_add_many(builder, argument->words[0], argument->words[1],
						NULL);
	}
	g_strv_builder_add_many(builder, "-o", output, NULL);
	if (more)
		g_strv_builder_addv(builder, (const char **)more);
	command = g_strv_builder_end(builder);
	return line->had_response_file ? through_response_file(command, response_file, error) :
					 g_steal_pointer(&command);
}
