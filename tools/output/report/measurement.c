/* SPDX-License-Identifier: MIT */
#include "output/report/measurement.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "output/json-value.h"

struct spread {
	double median, least, most, deviation;
};

static int compare_doubles(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

static struct spread spread_of(GArray *samples)
{
	g_autoptr(GArray) sorted = g_array_copy(samples);
	const double *values = (double *)sorted->data;
	guint count = sorted->len;
	double mean = 0, squares = 0;

	g_array_sort(sorted, compare_doubles);
	for (guint i = 0; i < count; i++)
		mean += values[i] / count;
	for (guint i = 0; i < count; i++)
		squares += (values[i] - mean) * (values[i] - mean);
	return (struct spread){ (values[count / 2] + values[(count - 1) / 2]) / 2, values[0],
				values[count - 1], sqrt(squares / MAX(count - 1, 1)) };
}

static const struct measured_module *module_at(const struct measurement *measurement, guint index)
{
	return &g_array_index(measurement->modules, struct measured_module, index);
}

static void put_modules(GString *out, const struct measurement *measurement)
{
	g_string_append_printf(out, "%8s %8s %8s %9s  %s\n", "PAGES", "OF", "WINDOWS", "RSS KiB",
			       "MODULE");
	for (guint i = 0; i < measurement->modules->len; i++) {
		const struct measured_module *module = module_at(measurement, i);

		g_string_append_printf(out, "%8s %8s %8s %9s  ", count_text(module->pages).text,
				       count_text(module->total_pages).text,
				       count_text(module->windows).text,
				       count_text(module->rss_kib).text);
		text_append_printable(out, module->path);
		g_string_append_c(out, '\n');
	}
}

static void put_row(GString *out, const char *title, const char *before, const char *after,
		    double ratio)
{
	g_string_append_printf(out, "  %-22s %18s %18s", title, before, after);
	if (isfinite(ratio))
		g_string_append_printf(out, " %+7.1f%%", 100 * (ratio - 1));
	g_string_append_c(out, '\n');
}

static void put_counts(GString *out, const char *title, uint64_t before, uint64_t after)
{
	put_row(out, title, count_text(before).text, count_text(after).text,
		before && before != ABSENT && after != ABSENT ? (double)after / (double)before :
								NAN);
}

static void put_samples(GString *out, const char *title, GArray *before, GArray *after, int digits)
{
	struct spread spreads[2];
	char texts[2][64];

	if (!before->len || !after->len) {
		put_row(out, title, "-", "-", NAN);
		return;
	}
	spreads[0] = spread_of(before);
	spreads[1] = spread_of(after);
	for (size_t i = 0; i < 2; i++)
		g_snprintf(texts[i], sizeof(texts[i]), "%.*f +- %.*f", digits, spreads[i].median,
			   digits, spreads[i].deviation);
	put_row(out, title, texts[0], texts[1], spreads[1].median / spreads[0].median);
}

/* Besides the executables, the modules that the two builds each have their own file of. */
static const struct measured_module *counterpart(const struct measurement *baseline,
						 const struct measurement *measurement, guint index)
{
	const struct measured_module *own = module_at(measurement, index);

	for (guint i = 0; i < baseline->modules->len; i++) {
		const struct measured_module *other = module_at(baseline, i);

		if (index ? !strcmp(other->name, own->name) && strcmp(other->path, own->path) != 0 :
			    !i)
			return other;
	}
	return NULL;
}

static double known(uint64_t count)
{
	return count == ABSENT ? NAN : (double)count;
}

struct measured_need measurement_need(const struct measurement *measurement,
				      const struct measurement *other)
{
	struct measured_need need = { .peak_kib = measurement->peak_kib->len ?
							  spread_of(measurement->peak_kib).median :
							  NAN };

	for (guint i = 0; i < measurement->modules->len; i++) {
		const struct measured_module *module = module_at(measurement, i);

		if (i && !(other && counterpart(other, measurement, i)))
			continue;
		need.pages += known(module->pages);
		need.windows += known(module->windows);
		need.rss_kib += known(module->rss_kib);
	}
	return need;
}

static void put_memory(GString *out, const struct module_memory *old,
		       const struct module_memory *new)
{
	if (!old || !new)
		return;
	put_counts(out, "Read-only data (KiB)", old->parts_kib[PART_READ_ONLY],
		   new->parts_kib[PART_READ_ONLY]);
	put_counts(out, "Relocations (KiB)", old->parts_kib[PART_RELOCATIONS],
		   new->parts_kib[PART_RELOCATIONS]);
	put_counts(out, "Written data (KiB)", old->parts_kib[PART_WRITTEN],
		   new->parts_kib[PART_WRITTEN]);
	put_counts(out, "Read when cold (KiB)", old->cold_kib, new->cold_kib);
}

static void put_comparison(GString *out, const struct measurement *after,
			   const struct measurement *before)
{
	g_string_append(out, "Baseline: ");
	text_append_printable(out, before->program);
	g_string_append(out, "\nMeasured: ");
	text_append_printable(out, after->program);
	g_string_append_printf(out, "\n\n  %-22s %18s %18s %8s\n", "", "BASELINE", "MEASURED",
			       "CHANGE");
	for (guint i = 0; i < after->modules->len; i++) {
		const struct measured_module *new = module_at(after, i);
		const struct measured_module *old = counterpart(before, after, i);

		if (!old)
			continue;
		text_append_printable(out, new->path);
		g_string_append_c(out, '\n');
		put_counts(out, "Code pages executed", old->pages, new->pages);
		put_counts(out, "64 KiB windows", old->windows, new->windows);
		put_counts(out, "Resident code (KiB)", old->rss_kib, new->rss_kib);
		put_memory(out, memory_find(before->memory, old->path),
			   memory_find(after->memory, new->path));
	}
	if (before->memory->modules && after->memory->modules) {
		g_string_append(out, "The largest process, as it ends\n");
		put_counts(out, "Heap (KiB)", before->memory->heap.rss_kib,
			   after->memory->heap.rss_kib);
		put_counts(out, "Stack (KiB)", before->memory->stack.rss_kib,
			   after->memory->stack.rss_kib);
	}
	g_string_append_printf(out, "The whole command: median +- standard deviation of %s\n",
			       COUNTED(after->warm_ms->len, "run"));
	put_samples(out, "Peak memory (KiB)", before->peak_kib, after->peak_kib, 0);
	put_samples(out, "Cold start (ms)", before->cold_ms, after->cold_ms, 2);
	put_samples(out, "Warm start (ms)", before->warm_ms, after->warm_ms, 2);
	g_string_append(
		out,
		before->cold_ms->len && after->cold_ms->len ?
			"For memory, the page cache held what each build's own cold run had read.\n" :
			"For memory, the page cache held all of both builds.\n");
}

void output_measurement_table(GString *out, const struct measurement *measurement)
{
	if (measurement->baseline) {
		put_comparison(out, measurement, measurement->baseline);
		return;
	}
	put_modules(out, measurement);
	if (measurement->memory->modules) {
		g_string_append(out, "\nThe largest process, as it ends:\n");
		output_memory_table(out, measurement->memory);
	}
}

void measurement_put_number(json_object *object, const char *key, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(text, sizeof(text), "%.3f", value);
	json_object_object_add(object, key,
			       isfinite(value) ? json_object_new_double_s(value, text) : NULL);
}

static json_object *spread_object(GArray *samples)
{
	json_object *object = samples->len ? json_object_new_object() : NULL;
	struct spread spread;

	if (!object)
		return NULL;
	spread = spread_of(samples);
	measurement_put_number(object, "median", spread.median);
	measurement_put_number(object, "min", spread.least);
	measurement_put_number(object, "max", spread.most);
	measurement_put_number(object, "stddev", spread.deviation);
	json_put_count(object, "runs", samples->len);
	return object;
}

static json_object *measurement_object(const struct measurement *measurement, bool timed)
{
	json_object *object = json_object_new_object(), *modules = json_object_new_array();

	for (guint i = 0; i < measurement->modules->len; i++) {
		const struct measured_module *module = module_at(measurement, i);
		json_object *entry = json_object_new_object();

		json_put_text(entry, "path", module->path);
		json_put_count(entry, "pages", module->pages);
		json_put_count(entry, "windows", module->windows);
		json_put_count(entry, "total_pages", module->total_pages);
		json_put_count(entry, "rss_kib", module->rss_kib);
		json_object_array_add(modules, entry);
	}
	json_object_object_add(object, "modules", modules);
	json_object_object_add(object, "memory", memory_json(measurement->memory));
	if (timed) {
		json_object_object_add(object, "peak_kib", spread_object(measurement->peak_kib));
		json_object_object_add(object, "cold_ms", spread_object(measurement->cold_ms));
		json_object_object_add(object, "warm_ms", spread_object(measurement->warm_ms));
	}
	return object;
}

json_object *measurement_json(const struct measurement *measurement)
{
	json_object *object = measurement_object(measurement, measurement->baseline);

	if (measurement->baseline)
		json_object_object_add(object, "baseline",
				       measurement_object(measurement->baseline, true));
	return object;
}
