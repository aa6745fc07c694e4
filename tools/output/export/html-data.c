/* SPDX-License-Identifier: MIT */
/* Long lists have an array for each item, to keep the page small, and are written an item at a
 * time. */
#include "output/export/html-data.h"

#include <math.h>
#include <string.h>

#include "base/bitset.h"
#include "base/text.h"
#include "elf/relocations.h"
#include "output/export/relinking.h"
#include "output/json-value.h"

#define CHARTED_RUNS 8
#define GROWTH_STEPS 64

/* Frees the value. With no "<" in it, no name can end the script element. */
static void put_value(FILE *stream, const char *prefix, json_object *value)
{
	g_autoptr(GString) text = g_string_new(prefix);

	for (const char *next =
		     json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
	     *next; next++) {
		if (*next == '<')
			g_string_append(text, "\\u003c");
		else
			g_string_append_c(text, *next);
	}
	fputs(text->str, stream);
	json_object_put(value);
}

static json_object *text_value(const char *text)
{
	g_autofree char *printable = text_printable(text ? text : "");

	return json_object_new_string(printable);
}

static json_object *count_value(uint64_t count)
{
	return count == ABSENT ? NULL : json_object_new_uint64(count);
}

static json_object *real_value(double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	return json_object_new_double_s(
		value, g_ascii_formatd(text, sizeof(text), "%.10g", round(value * 1000) / 1000));
}

static json_object *array_of(json_object *const *values, size_t count)
{
	json_object *array = json_object_new_array_ext((int)count);

	for (size_t i = 0; i < count; i++)
		json_object_array_add(array, values[i]);
	return array;
}

#define ARRAY(...)                                 \
	array_of((json_object *[]){ __VA_ARGS__ }, \
		 sizeof((json_object *[]){ __VA_ARGS__ }) / sizeof(json_object *))

static json_object *texts_value(const GPtrArray *texts)
{
	json_object *array = json_object_new_array();

	for (guint i = 0; i < texts->len; i++)
		json_object_array_add(array, text_value(texts->pdata[i]));
	return array;
}

static json_object *function_value(const struct function *function, const char *fate)
{
	const struct function_name *name = &function->name;
	g_autofree char *demangled = symbol_demangle(name->symbol);
	g_autofree char *brief = export_brief_name(name->symbol);

	return ARRAY(text_value(demangled),
		     text_value(strcmp(demangled, name->symbol) != 0 ? name->symbol : NULL),
		     text_value(function->module->name), text_value(name->file),
		     count_value(name->line), count_value(function->calls),
		     count_value(function->hits), count_value(function->first),
		     count_value(name->size ? name->size : ABSENT), text_value(fate),
		     text_value(strcmp(brief, demangled) != 0 ? brief : NULL));
}

static void put_functions(FILE *stream, const struct export_job *job)
{
	const char *separator = "\n";

	fputs(",\n\"functions\":[", stream);
	for (guint i = 0; i < job->profile->functions->len; i++) {
		const struct function *function = job->profile->functions->pdata[i];

		if (!function_is_counted(function))
			continue;
		put_value(
			stream, separator,
			function_value(function, job->relinking ? job->relinking->fates[i] : NULL));
		separator = ",\n";
	}
	fputc(']', stream);
}

static json_object *pages_value(const struct relinking *relinking, const struct relinked_run *run,
				const uint64_t *members, bool is_start)
{
	double pages[SIDES];

	relinking_predict(relinking, run, members, is_start, pages);
	return ARRAY(real_value(pages[BEFORE]), real_value(pages[AFTER]));
}

static json_object *members_value(const struct run *run, const uint64_t *members)
{
	uint64_t functions = 0;

	for (guint i = 0; i < run->order->len; i++)
		functions += bitset_has(members, i);
	return ARRAY(count_value(functions));
}

static json_object *growth_value(const struct relinking *relinking, const struct relinked_run *run)
{
	g_autofree uint64_t *members = bitset_new(run->length);
	uint64_t steps = MIN(run->length, GROWTH_STEPS), called = 0;
	json_object *growth = json_object_new_array();

	for (uint64_t step = 1; step <= steps; step++) {
		while (called < step * run->length / steps)
			bitset_add(members, called++);
		json_object_array_add(growth, ARRAY(count_value(called),
						    pages_value(relinking, run, members, true)));
	}
	return growth;
}

static json_object *run_value(const struct export_job *job, const struct run *run)
{
	json_object *object = json_object_new_object(), *sets = json_object_new_array();
	g_auto(RelinkedRun) relinked = { 0 };

	if (job->relinking)
		relinked_run_init(&relinked, job->relinking, run);
	for (guint i = 0; i < run->sets->len; i++) {
		const struct function_set *set = &g_array_index(run->sets, struct function_set, i);
		json_object *need = job->relinking ?
					    pages_value(job->relinking, &relinked, set->members,
							!set->first_interval) :
					    members_value(run, set->members);

		json_object_array_add(sets, ARRAY(count_value(set->first_interval),
						  count_value(set->intervals), need));
	}
	json_put_count(object, "start", run->start_ms);
	json_put_count(object, "interval", run->interval_ms);
	json_put_count(object, "intervals", run->intervals);
	json_put_count(object, "functions", run->order->len);
	json_object_object_add(object, "sets", sets);
	json_object_object_add(object, "growth", growth_value(job->relinking, &relinked));
	return object;
}

static int compare_runs(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left;
	const struct run *b = *(const struct run *const *)right;

	return a->intervals != b->intervals ? COMPARE(b->intervals, a->intervals) :
					      COMPARE(b->order->len, a->order->len);
}

static json_object *longest_runs(const struct export_job *job)
{
	g_autoptr(GPtrArray) runs = g_ptr_array_new();
	json_object *array = json_object_new_array();

	for (guint i = 0; i < job->profile->runs->len; i++) {
		struct run *run = job->profile->runs->pdata[i];

		if (job->relinking ? relinking_has_run(job->relinking, run) : run->order->len > 0)
			g_ptr_array_add(runs, run);
	}
	g_ptr_array_sort(runs, compare_runs);
	for (guint i = 0; i < MIN(runs->len, CHARTED_RUNS); i++)
		json_object_array_add(array, run_value(job, runs->pdata[i]));
	return array;
}

static json_object *losses_value(const struct profile *profile)
{
	json_object *array = json_object_new_array();

	for (guint i = 0; i < profile->losses->len; i++) {
		const struct loss *loss = &g_array_index(profile->losses, struct loss, i);

		json_object_array_add(array,
				      ARRAY(text_value(loss->cause), count_value(loss->calls)));
	}
	return array;
}

/* By function: where put_functions() lists it, or ABSENT. */
static uint64_t *rows_of(const struct profile *profile)
{
	uint64_t *rows = g_new(uint64_t, profile->functions->len), next = 0;

	for (guint i = 0; i < profile->functions->len; i++)
		rows[i] = function_is_counted(profile->functions->pdata[i]) ? next++ : ABSENT;
	return rows;
}

static void put_map(FILE *stream, const struct relinking *relinking, const struct profile *profile)
{
	g_autofree uint64_t *rows = rows_of(profile);

	fputs(",\n\"pages\":[", stream);
	for (guint i = 0; i < relinking->pages->len; i++) {
		const struct code_page *page =
			&g_array_index(relinking->pages, struct code_page, i);

		put_value(stream, i ? ",\n" : "\n",
			  ARRAY(count_value(page->number), real_value(page->chance[BEFORE]),
				real_value(page->chance[AFTER])));
	}
	fputs("],\n\"code\":[", stream);
	for (guint i = 0; i < relinking->code->len; i++) {
		const struct moved_code *code =
			&g_array_index(relinking->code, struct moved_code, i);
		g_autofree char *name = code->symbol ? export_brief_name(code->symbol) : NULL;

		put_value(
			stream, i ? ",\n" : "\n",
			ARRAY(text_value(name ? name : "(PLT, .init or .fini)"),
			      count_value(code->size), count_value(code->address[BEFORE]),
			      count_value(code->address[AFTER]),
			      count_value(code->recorded ? rows[code->recorded->index] : ABSENT)));
	}
	fputc(']', stream);
}

static json_object *sizes_value(const struct relinking *relinking)
{
	const bool is_worthwhile = relinking->packing_saves / 1024 > WORTHWHILE_KIB;
	json_object *object = json_object_new_object();

	json_put_count(object, "code", relinking->sizes.code);
	json_put_count(object, "readOnly", relinking->sizes.read_only);
	json_put_count(object, "relocations", relinking->sizes.relocations);
	json_put_count(object, "writable", relinking->sizes.writable);
	json_put_count(object, "packingSaves", relinking->packing_saves);
	json_put_text(object, "packingOption", is_worthwhile ? PACKING_OPTION : "");
	return object;
}

static void put_relinking(FILE *stream, const struct relinking *relinking,
			  const struct profile *profile)
{
	put_value(stream, "{\"binary\":", text_value(relinking->binary));
	put_value(stream, ",\"strategy\":", text_value(relinking->strategy));
	put_value(stream, ",\"runCount\":", count_value(relinking->run_count));
	put_value(stream, ",\"commands\":", texts_value(relinking->commands));
	put_value(stream, ",\"notes\":", texts_value(relinking->notes));
	put_value(stream, ",\"warnings\":", texts_value(relinking->warnings));
	put_value(stream, ",\"footprints\":",
		  ARRAY(json_footprint(relinking->footprints[BEFORE]),
			json_footprint(relinking->footprints[AFTER])));
	put_value(stream, ",\"unseen\":",
		  relinking->unseen.pages > 0 ? json_footprint(relinking->unseen) : NULL);
	put_value(stream, ",\"sizes\":", sizes_value(relinking));
	put_map(stream, relinking, profile);
	fputc('}', stream);
}

static json_object *map_command_value(const struct export_job *job)
{
	g_autoptr(GString) command = g_string_new("hotorder export");

	text_append_options(command, "-i", (char *const *)job->inputs);
	text_append_options(command, "--symbols", job->symbols);
	g_string_append(command, " --format html --binary RELEASE -o report.html");
	return text_value(command->str);
}

void html_put_data(FILE *stream, const struct export_job *job)
{
	g_autofree char *title = export_title(job->profile);

	put_value(stream, "{\"creator\":", text_value(PACKAGE_STRING));
	put_value(stream, ",\"title\":", text_value(title));
	put_value(stream, ",\"runCount\":", count_value(job->profile->run_count));
	put_value(stream, ",\"mapCommand\":", map_command_value(job));
	put_value(stream, ",\"losses\":", losses_value(job->profile));
	put_value(stream, ",\n\"runs\":", longest_runs(job));
	put_functions(stream, job);
	fputs(",\n\"relinking\":", stream);
	if (job->relinking)
		put_relinking(stream, job->relinking, job->profile);
	else
		fputs("null", stream);
	fputc('}', stream);
}
