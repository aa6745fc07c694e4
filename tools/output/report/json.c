/* SPDX-License-Identifier: MIT */
#include "output/json-value.h"
#include "output/report/report.h"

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

static json_object *edges_array(const struct graph *graph, const struct function *function,
				enum direction direction)
{
	json_object *array = json_object_new_array();

	for (uint32_t i = 0; i < graph_degree(graph, function->index, direction); i++) {
		const struct call_edge *edge = graph_edge(graph, function->index, direction, i);
		json_object *object = function_object(edge_end(edge, direction));

		json_put_count(object, "calls", edge->count);
		json_object_array_add(array, object);
	}
	return array;
}

static json_object *row_object(const struct report_row *row, const struct graph *graph)
{
	const struct function *function = row->function;
	json_object *object = function_object(function);

	json_put_count(object, "line", function->name.line ? function->name.line : ABSENT);
	json_put_count(object, "calls", function->calls);
	json_put_count(object, "hits", function->hits);
	json_put_count(object, "first", function->first);
	json_put_count(object, "total_ns", row->total_ns);
	json_put_count(object, "self_ns", row->self_ns);
	json_object_object_add(object, "callers", edges_array(graph, function, CALLERS));
	json_object_object_add(object, "callees", edges_array(graph, function, CALLEES));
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
void output_json(FILE *stream, const struct report *report, const struct report_edges *edges)
{
	fputs("{\"functions\": [", stream);
	for (guint i = 0; i < report->rows->len; i++) {
		const struct report_row *row = &g_array_index(report->rows, struct report_row, i);

		fputs(i ? ",\n" : "\n", stream);
		json_print(stream, row_object(row, edges->graph), JSON_C_TO_STRING_SPACED);
	}
	fputs("\n], \"losses\": ", stream);
	json_print(stream, losses_array(report->profile), JSON_C_TO_STRING_SPACED);
	fputs("}\n", stream);
}
