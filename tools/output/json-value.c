/* SPDX-License-Identifier: MIT */
#include "output/json-value.h"

#include <math.h>

#include "profile/profile.h"

json_object *json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_object_new_string(valid) : NULL;
}

json_object *json_texts(const GPtrArray *texts)
{
	json_object *array = json_object_new_array();

	for (guint i = 0; i < texts->len; i++)
		json_object_array_add(array, json_text(texts->pdata[i]));
	return array;
}

void json_put_text(json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, json_text(text));
}

void json_put_count(json_object *object, const char *key, uint64_t count)
{
	json_object_object_add(object, key, count == ABSENT ? NULL : json_object_new_uint64(count));
}

void json_print(FILE *stream, json_object *value, int flags)
{
	fputs(json_object_to_json_string_ext(value, flags | JSON_C_TO_STRING_NOSLASHESCAPE),
	      stream);
	json_object_put(value);
}

json_object *json_footprint(struct footprint footprint)
{
	json_object *value = json_object_new_object();

	json_put_count(value, "pages", (uint64_t)llround(footprint.pages));
	json_put_count(value, "windows", (uint64_t)llround(footprint.windows));
	return value;
}

void json_append(GString *out, json_object *value)
{
	g_string_append_printf(out, "%s\n",
			       json_object_to_json_string_ext(
				       value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
						      JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(value);
}
