/* SPDX-License-Identifier: MIT */
#include "profile/fields.h"

#include <string.h>

#include "base/text.h"

#define UNESCAPED "!\"#$&'()*+,/:;<=>?@[\\]^`{|}"

void field_put_text(GString *out, const char *text)
{
	g_string_append_c(out, ' ');
	if (!text || !*text)
		g_string_append_c(out, '-');
	else if (!strcmp(text, "-"))
		g_string_append(out, "%2D");
	else
		g_string_append_uri_escaped(out, text, UNESCAPED, false);
}

void field_put_number(GString *out, uint64_t number)
{
	g_string_append_c(out, ' ');
	if (number == UINT64_MAX)
		g_string_append_c(out, '-');
	else
		text_append_number(out, number);
}

void field_put_name(GString *out, const struct function_name *name)
{
	field_put_number(out, name->size);
	g_string_append(out, name->local ? " local" : " global");
	field_put_text(out, name->file);
	field_put_number(out, name->line);
	field_put_text(out, name->symbol);
	for (const char *const *alias = name->aliases; *alias; alias++)
		field_put_text(out, *alias);
}

void reader_init(struct reader *reader, const char *path, GString *content)
{
	*reader = (struct reader){ path,
				   text_after_mark(content->str),
				   content->str + content->len,
				   content->str + content->len,
				   0,
				   NULL };
}

void reader_fail(struct reader *reader, const char *format, ...)
{
	g_autofree char *cause = NULL;
	va_list arguments;

	if (reader->error)
		return;
	va_start(arguments, format);
	cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_set_error(&reader->error, HOTORDER_ERROR, ERROR_FAILED, "%s, line %zu: %s", reader->path,
		    reader->line_number, cause);
}

bool reader_finish(struct reader *reader, GError **error)
{
	if (!reader->error)
		return true;
	g_propagate_error(error, g_steal_pointer(&reader->error));
	return false;
}

static char *skip_blanks(char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

bool reader_next_line(struct reader *reader)
{
	while (!reader->error && reader->next_line < reader->end) {
		char *line = reader->next_line;
		char *end = line + strcspn(line, "\r\n");

		reader->line_number++;
		if (end < reader->end && !*end)
			reader_fail(reader, "there is a NUL byte; the file is damaged");
		reader->next_line = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
		*end = '\0';
		reader->rest = skip_blanks(g_strchomp(line));
		if (reader_has_field(reader))
			return true;
	}
	return false;
}

bool reader_has_field(const struct reader *reader)
{
	return !reader->error && *reader->rest;
}

void reader_end_line(struct reader *reader)
{
	if (reader_has_field(reader))
		reader_fail(reader, "\"%.40s\" is one field too many", reader->rest);
}

static char *take_field(struct reader *reader, const char *what)
{
	char *field = reader->rest, *end = field;

	if (!reader_has_field(reader)) {
		reader_fail(reader, "%s is missing; the file is cut short or damaged", what);
		return NULL;
	}
	while (*end && *end != ' ' && *end != '\t')
		end++;
	reader->rest = skip_blanks(end);
	*end = '\0';
	return field;
}

bool field_take_word(struct reader *reader, const char *word)
{
	size_t length = strlen(word);

	return !strncmp(reader->rest, word, length) && strchr(" \t", reader->rest[length]) &&
	       take_field(reader, word);
}

static const char *optional_text(struct reader *reader, const char *what)
{
	char *field = take_field(reader, what);

	if (!field || !strcmp(field, "-"))
		return NULL;
	if (strchr(field, '%')) {
		g_autofree char *plain = g_uri_unescape_string(field, NULL);

		if (plain)
			memcpy(field, plain, strlen(plain) + 1);
		else
			reader_fail(reader, "%s has a bad %% escape", what);
	}
	if (strlen(field) > MAX_NAME_BYTES)
		reader_fail(reader, "%s is longer than the limit of %s", what,
			    COUNTED(MAX_NAME_BYTES, "byte"));
	return reader->error ? NULL : field;
}

const char *field_text(struct reader *reader, const char *what)
{
	const char *text = optional_text(reader, what);

	if (!text)
		reader_fail(reader, "%s is empty", what);
	return text ? text : "";
}

static uint64_t parse_number(struct reader *reader, const char *text, const char *what,
			     uint64_t most)
{
	const char *digit = text;
	uint64_t number = 0;

	for (; digit && g_ascii_isdigit(*digit); digit++)
		if (!g_uint64_checked_mul(&number, number, 10) ||
		    !g_uint64_checked_add(&number, number, (uint64_t)(*digit - '0')))
			break;
	if (text && (digit == text || *digit || number > most))
		reader_fail(reader, "%s is \"%.40s\", not a number from 0 to %" PRIu64, what, text,
			    most);
	return reader->error ? 0 : number;
}

uint64_t field_number(struct reader *reader, const char *what, uint64_t most)
{
	return parse_number(reader, take_field(reader, what), what, most);
}

uint64_t field_optional_number(struct reader *reader, const char *what)
{
	return field_take_word(reader, "-") ? UINT64_MAX :
					      field_number(reader, what, UINT64_MAX - 1);
}

uint64_t field_hex(struct reader *reader, const char *what)
{
	const char *field = take_field(reader, what);
	guint64 number = 0;

	if (field && !g_ascii_string_to_unsigned(field, 16, 0, UINT64_MAX, &number, NULL))
		reader_fail(reader, "%s is \"%.40s\", not a hexadecimal number", what, field);
	return number;
}

void field_range(struct reader *reader, uint64_t limit, uint64_t *first, uint64_t *last)
{
	char *field = take_field(reader, "a range");
	char *dash = field ? strchr(field, '-') : NULL;

	if (dash)
		*dash = '\0';
	if (!limit)
		reader_fail(reader, "there is nothing for a range to refer to");
	*first = parse_number(reader, field, "a member", limit - 1);
	*last = dash ? parse_number(reader, dash + 1, "a member", limit - 1) : *first;
	if (*last < *first)
		reader_fail(reader, "a range runs backwards");
}

struct function_name field_name(struct reader *reader, GPtrArray *aliases)
{
	struct function_name name = { .size = field_number(reader, "the size", UINT32_MAX) };

	name.local = field_take_word(reader, "local");
	if (!name.local && !field_take_word(reader, "global"))
		reader_fail(reader, "the scope is neither \"local\" nor \"global\"");
	name.file = optional_text(reader, "the file");
	name.line = (uint32_t)field_number(reader, "the line", UINT32_MAX);
	name.symbol = field_text(reader, "the symbol");
	g_ptr_array_set_size(aliases, 0);
	while (reader_has_field(reader))
		g_ptr_array_add(aliases, (char *)field_text(reader, "an alias"));
	g_ptr_array_add(aliases, NULL);
	name.aliases = (const char *const *)aliases->pdata;
	return name;
}
