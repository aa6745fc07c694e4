/* SPDX-License-Identifier: MIT */
#include "output/json-value.h"
#include "output/report.h"

void json_put_text(json_object *object, const char *key, const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	json_object_object_add(object, key, valid ? json_object_new_string(valid) : NULL);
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

static json_object *function_object(const struct function *function)
{
	json_object *object = json_object_new_object();
	g_autofree char *name = symbol_demangle(function->name.symbol);

	json_put_text(object, "name", name);
	json_put_text(object, "symbol", function->name.symbol);
	json_put_text(object, "module", function->module->name);
	json_put_text(object, "file", function->name.file);
	return object;
}

static json_object *row_object(const struct function *function, const GSList *edges)
{
	json_object *object = function_object(function), *callers = json_object_new_array();

	json_put_count(object, "line", function->name.line ? function->name.line : ABSENT);
	json_put_count(object, "calls", function->calls);
	json_put_count(object, "hits", function->hits);
	json_put_count(object, "first", function->first);
	for (; edges; edges = edges->next) {
		const struct call_edge *edge = edges->data;
		json_object *caller = function_object(edge->caller);

		json_put_count(caller, "calls", edge->count);
		json_object_array_add(callers, caller);
	}
	json_object_object_add(object, "callers", callers);
	return object;
}

static json_object *losses_array(const struct profile *profile)
{
	json_object *losses = json_object_new_array();

	for (guint i = 0; i < profile->losses->len; i++) {
		const struct loss *loss = &g_array_index(profile->losses, struct loss, i);
		json_object *object = json_object_new_object();

		json_put_text(object, "cause", loss->cause);
		json_put_count(object, "runs", loss->runs);
		json_put_count(object, "calls", loss->calls);
		json_object_array_add(losses, object);
	}
	return losses;
}

/* A function at a time: json-c's tree of a whole report would take a kilobyte for each. */
void output_json(FILE *stream, const struct report *report)
{
	const struct profile *profile = report->profile;
	g_autofree GSList **edges_into = g_new0(GSList *, profile->functions->len);

	for (guint i = profile->edges->len; i--;) {
		struct call_edge *edge = &g_array_index(profile->edges, struct call_edge, i);

		edges_into[edge->callee->index] =
			g_slist_prepend(edges_into[edge->callee->index], edge);
	}
	fputs("{\"functions\": [", stream);
	for (guint i = 0; i < report->rows->len; i++) {
		const struct function *function =
			g_array_index(report->rows, struct report_row, i).function;

		fputs(i ? ",\n" : "\n", stream);
		json_print(stream, row_object(function, edges_into[function->index]),
			   JSON_C_TO_STRING_SPACED);
	}
	fputs("\n], \"losses\": ", stream);
	json_print(stream, losses_array(profile), JSON_C_TO_STRING_SPACED);
	fputs("}\n", stream);
	for (guint i = 0; i < profile->functions->len; i++)
		g_slist_free(edges_into[i]);
}
