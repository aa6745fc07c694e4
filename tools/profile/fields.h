/* SPDX-License-Identifier: MIT */
/*
 * The syntax of our text files: lines of fields, separated by spaces. A field
 * that is absent is "-". Bytes that would break a field are written as %XX.
 */
#pragma once

#include "base/error.h"
#include "base/symbol.h"

void field_put_text(GString *out, const char *text);
void field_put_number(GString *out, uint64_t number); /* UINT64_MAX is absent */
void field_put_name(GString *out, const struct function_name *name);

/*
 * Reads a file in place. After the first error, which is kept, every call
 * returns a harmless value, so callers check once in a line.
 */
struct reader {
	const char *path;
	char *next_line, *end;
	char *rest; /* of the current line */
	size_t line_number;
	GError *error;
};

void reader_init(struct reader *reader, const char *path, GString *content);

/* Moves to the next line that is not blank. False at the end, and after an error. */
bool reader_next_line(struct reader *reader);
bool reader_has_field(const struct reader *reader);
void reader_fail(struct reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
void reader_end_line(struct reader *reader);

/* Hands over the error, if there was one, and returns false. */
bool reader_finish(struct reader *reader, GError **error);

/* Takes the next field if it is this word. */
bool field_take_word(struct reader *reader, const char *word);

const char *field_text(struct reader *reader, const char *what);
uint64_t field_number(struct reader *reader, const char *what, uint64_t most);
uint64_t field_optional_number(struct reader *reader, const char *what);
uint64_t field_hex(struct reader *reader, const char *what);

/* "N" or "N-M", both below `limit`. */
void field_range(struct reader *reader, uint64_t limit, uint64_t *first, uint64_t *last);

/* Takes the rest of the line. The result points into the file and into `aliases`. */
struct function_name field_name(struct reader *reader, GPtrArray *aliases);
