/* SPDX-License-Identifier: MIT */
#include "output/report/diff.h"

#include "output/json-value.h"

static uint64_t bytes_of(const GPtrArray *functions)
{
	uint64_t bytes = 0;

	for (guint i = 0; i < functions->len; i++)
		bytes = count_add(bytes, ((const struct function *)functions->pdata[i])->name.size);
	return bytes;
}

static void print_files(const GArray *files)
{
	if (files->len)
		printf("\n%10s %10s  SOURCE\n", "CAME", "WENT");
	for (guint i = 0; i < files->len; i++) {
		const struct file_change *change = &g_array_index(files, struct file_change, i);

		text_print_line("%10s %10s  %s (%s)", GROUPED(change->came_bytes),
				GROUPED(change->went_bytes),
				change->file ? change->file : "unknown", change->module);
	}
}

static void print_functions(const char *title, const GPtrArray *functions)
{
	if (functions->len)
		printf("\n%10s  %s\n", "BYTES", title);
	for (guint i = 0; i < functions->len; i++) {
		const struct function *function = functions->pdata[i];
		g_autofree char *name = symbol_demangle(function->name.symbol);

		text_print_line("%10s  %s (%s)", GROUPED(function->name.size), name,
				function->name.file ? function->name.file : function->module->name);
	}
}

void output_diff_table(const struct difference *difference)
{
	printf("Came:  %s, %s\n", COUNTED(difference->came->len, "function"),
	       COUNTED(bytes_of(difference->came), "byte"));
	printf("Went:  %s, %s\n", COUNTED(difference->went->len, "function"),
	       COUNTED(bytes_of(difference->went), "byte"));
	if (difference->binary)
		text_print_line(
			"Needs: in %s, the new runs need %s by the old profile, and %s by the new",
			difference->binary, footprint_describe(difference->old_order).text,
			footprint_describe(difference->new_order).text);
	puts(difference->improves ? "Order: retraining would improve it" :
				    "Order: retraining would save nothing");
	print_files(difference->files);
	print_functions("FUNCTIONS THAT CAME", difference->came);
	print_functions("FUNCTIONS THAT WENT", difference->went);
}

static json_object *functions_value(const GPtrArray *functions)
{
	json_object *list = json_object_new_array();

	for (guint i = 0; i < functions->len; i++) {
		const struct function *function = functions->pdata[i];
		json_object *each = json_object_new_object();

		json_put_text(each, "symbol", function->name.symbol);
		json_put_text(each, "module", function->module->name);
		json_put_text(each, "file", function->name.file);
		json_put_count(each, "bytes", function->name.size);
		json_object_array_add(list, each);
	}
	return list;
}

static json_object *files_value(const GArray *files)
{
	json_object *list = json_object_new_array();

	for (guint i = 0; i < files->len; i++) {
		const struct file_change *change = &g_array_index(files, struct file_change, i);
		json_object *each = json_object_new_object();

		json_put_text(each, "file", change->file);
		json_put_text(each, "module", change->module);
		json_put_count(each, "came_bytes", change->came_bytes);
		json_put_count(each, "went_bytes", change->went_bytes);
		json_object_array_add(list, each);
	}
	return list;
}

void output_diff_json(const struct difference *difference)
{
	json_object *top = json_object_new_object(), *predicted = NULL;

	if (difference->binary) {
		predicted = json_object_new_object();
		json_object_object_add(predicted, "old", json_footprint(difference->old_order));
		json_object_object_add(predicted, "new", json_footprint(difference->new_order));
	}
	json_object_object_add(top, "improves", json_object_new_boolean(difference->improves));
	json_object_object_add(top, "predicted", predicted);
	json_object_object_add(top, "came", functions_value(difference->came));
	json_object_object_add(top, "went", functions_value(difference->went));
	json_object_object_add(top, "files", files_value(difference->files));
	json_print(stdout, top, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
	putchar('\n');
}
