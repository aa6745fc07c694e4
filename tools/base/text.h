/* SPDX-License-Identifier: MIT */
/* Names and numbers, as people read them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Writes control characters and invalid UTF-8 as \xNN, so that a name cannot drive a terminal. */
void text_append_printable(GString *out, const char *text);
char *text_printable(const char *text);

/* Prints a line so, on standard output. */
void text_print_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Skips the byte order mark that some editors begin a file with. As in strchr(), const is lost. */
char *text_after_mark(const char *text);

void text_append_number(GString *out, uint64_t number);

struct short_text {
	char text[64];
};

struct short_text text_grouped(uint64_t number);
struct short_text text_counted(uint64_t number, const char *noun);
struct short_text text_duration(uint64_t ns); /* three digits and a unit: "1.25 ms" */

/* "1,234" and "1,234 calls". Each lasts to the end of the full expression. */
#define GROUPED(number) (text_grouped(number).text)
#define COUNTED(number, noun) (text_counted(number, noun).text)

/* Quotes a word for a shell if it needs that. */
char *text_for_shell(const char *word);
char *text_for_shell_command(char *const *words);

/* Adds the option to a shell command once for each value. NULL is none. */
void text_append_option(GString *command, const char *option, const char *value);
void text_append_options(GString *command, const char *option, char *const *values);

/* True if there are no globs, or one matches. A name always matches itself. */
bool text_matches_any(const char *name, char *const *globs);

/* The same for a function: by its name, with or without the parameters, or by its symbol. */
bool text_matches_function(const char *name, const char *symbol, char *const *globs);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For an array that does not own its strings. */
void strings_sort_unique(GPtrArray *strings);

/* In one pass: g_string_replace() moves all the rest for each. */
void text_remove_all(GString *text, const char *part);
