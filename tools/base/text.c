/* SPDX-License-Identifier: MIT */
#include "base/text.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool is_printable(gunichar character)
{
	GUnicodeType type = g_unichar_type(character);

	return g_unichar_validate(character) && type != G_UNICODE_CONTROL &&
	       type != G_UNICODE_FORMAT && type != G_UNICODE_LINE_SEPARATOR &&
	       type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

void text_append_printable(GString *out, const char *text)
{
	while (*text) {
		const char *end = text;

		while (g_ascii_isprint(*end))
			end++;
		if (end == text && is_printable(g_utf8_get_char_validated(text, -1)))
			end = g_utf8_next_char(text);
		if (end == text)
			g_string_append_printf(out, "\\x%02x", (unsigned char)*end++);
		else
			g_string_append_len(out, text, end - text);
		text = end;
	}
}

char *text_printable(const char *text)
{
	GString *out = g_string_new(NULL);

	text_append_printable(out, text);
	return g_string_free(out, false);
}

/* A profile is mostly numbers, and g_string_append_printf allocates for each. */
void text_append_number(GString *out, uint64_t number)
{
	char digits[20], *first = digits + sizeof(digits);

	do
		*--first = (char)('0' + number % 10);
	while (number /= 10);
	g_string_append_len(out, first, digits + sizeof(digits) - first);
}

struct short_text text_grouped(uint64_t number)
{
	struct short_text result = { "" };
	char digits[24], *next = result.text;
	int length = g_snprintf(digits, sizeof(digits), "%" PRIu64, number);

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*next++ = ',';
		*next++ = digits[i];
	}
	return result;
}

struct short_text text_counted(uint64_t number, const char *noun)
{
	struct short_text result;

	g_snprintf(result.text, sizeof(result.text), "%s %s%s", GROUPED(number), noun,
		   number == 1 ? "" : "s");
	return result;
}

char *text_for_shell(const char *word)
{
	static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.,/:=@%";

	return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

bool text_matches_any(const char *name, char *const *globs)
{
	if (!globs)
		return true;
	for (; *globs; globs++)
		if (!strcmp(*globs, name) || !fnmatch(*globs, name, 0))
			return true;
	return false;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort_unique(GPtrArray *strings)
{
	guint kept = 0;

	g_ptr_array_sort(strings, compare_strings);
	for (guint i = 0; i < strings->len; i++)
		if (!kept || strcmp(strings->pdata[kept - 1], strings->pdata[i]) != 0)
			strings->pdata[kept++] = strings->pdata[i];
	g_ptr_array_set_size(strings, (int)kept);
}

bool text_matches_function(const char *name, const char *symbol, char *const *globs)
{
	const char *parameters = strrchr(name, '(');
	g_autofree char *bare = parameters ? g_strndup(name, (size_t)(parameters - name)) : NULL;

	return text_matches_any(name, globs) || text_matches_any(symbol, globs) ||
	       (bare && text_matches_any(bare, globs));
}

struct short_text text_duration(uint64_t ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double amount = (double)ns;
	struct short_text result;
	size_t unit = 0;

	for (; amount >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
		amount /= 1000;
	snprintf(result.text, sizeof(result.text), "%.*f %s",
		 !unit || amount >= 99.95 ? 0 :
		 amount >= 9.995	  ? 1 :
					    2,
		 amount, units[unit]);
	return result;
}

void text_remove_all(GString *text, const char *part)
{
	const char *next = text->str, *end = text->str + text->len;
	char *kept = text->str;

	for (const char *found; next < end; next = MIN(found + strlen(part), end)) {
		found = memmem(next, (size_t)(end - next), part, strlen(part));
		found = found ? found : end;
		memmove(kept, next, (size_t)(found - next));
		kept += found - next;
	}
	g_string_truncate(text, (size_t)(kept - text->str));
}

void text_print_line(const char *format, ...)
{
	g_autofree char *text = NULL, *printable = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	printable = text_printable(text);
	puts(printable);
}

char *text_after_mark(const char *text)
{
	static const char mark[] = "\xef\xbb\xbf";

	return (char *)text + (g_str_has_prefix(text, mark) ? strlen(mark) : 0);
}

char *text_for_shell_command(char *const *words)
{
	GString *text = g_string_new(NULL);

	for (; *words; words++) {
		g_autofree char *quoted = text_for_shell(*words);

		g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
	}
	return g_string_free(text, false);
}

void text_append_option(GString *command, const char *option, const char *value)
{
	g_autofree char *word = value ? text_for_shell(value) : NULL;

	if (word)
		g_string_append_printf(command, " %s %s", option, word);
}

void text_append_options(GString *command, const char *option, char *const *values)
{
	for (; values && *values; values++)
		text_append_option(command, option, *values);
}
