/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>
#include <json.h>
#include <stdint.h>
#include <stdio.h>

#include "layout/pages.h"

/* NULL text and ABSENT counts become null. Bytes that are not UTF-8 become U+FFFD. */
json_object *json_text(const char *text);
json_object *json_texts(const GPtrArray *texts);
void json_put_text(json_object *object, const char *key, const char *text);
void json_put_count(json_object *object, const char *key, uint64_t count);

/* Rounded, so that these are the very figures that are printed elsewhere. */
json_object *json_footprint(struct footprint footprint);

/* Prints the value and frees it. */
void json_print(FILE *stream, json_object *value, int flags);

/* The same into a text, for people too. */
void json_append(GString *out, json_object *value);
