/* SPDX-License-Identifier: MIT */
#include "output/report/measured-list.h"

#include <math.h>

#include "base/text.h"

static struct measured_need need_of(const struct measurement *measurement, bool of_baseline)
{
	return of_baseline ? measurement_need(measurement->baseline, measurement) :
			     measurement_need(measurement, measurement->baseline);
}

static bool has_baselines(const GPtrArray *list)
{
	return ((const struct measurement *)list->pdata[0])->baseline;
}

struct measured_need measured_list_mean(const GPtrArray *list, bool of_baselines)
{
	struct measured_need mean = { 0 };

	for (guint i = 0; i < list->len; i++) {
		const struct measured_need each = need_of(list->pdata[i], of_baselines);

		mean.pages += each.pages / list->len;
		mean.windows += each.windows / list->len;
		mean.rss_kib += each.rss_kib / list->len;
		mean.peak_kib += each.peak_kib / list->len;
	}
	return mean;
}

static void put_figures(GString *out, struct measured_need need, bool has_peak, int digits)
{
	const double figures[] = { need.pages, need.windows, need.rss_kib, need.peak_kib };

	for (size_t i = 0; i < G_N_ELEMENTS(figures) - !has_peak; i++)
		if (isfinite(figures[i]))
			g_string_append_printf(out, "%9.*f", i < 2 ? digits : 0, figures[i]);
		else
			g_string_append_printf(out, "%9s", "-");
	g_string_append(out, "  ");
}

void output_measured_list_table(GString *out, const GPtrArray *list)
{
	const bool compares = has_baselines(list);

	if (compares)
		g_string_append_printf(out, "%36s  %36s\n", "BASELINE", "MEASURED");
	for (int side = compares; side >= 0; side--)
		g_string_append_printf(out, "%9s%9s%9s%s  ", "PAGES", "WINDOWS", "CODE KiB",
				       compares ? " PEAK KiB" : "");
	g_string_append(out, "COMMAND\n");
	for (guint i = 0; i < list->len; i++) {
		g_autofree char *command = text_for_shell_command(
			((const struct measurement *)list->pdata[i])->command);

		for (int side = compares; side >= 0; side--)
			put_figures(out, need_of(list->pdata[i], side), compares, 0);
		text_append_printable(out, command);
		g_string_append_c(out, '\n');
	}
	for (int side = compares; side >= 0; side--)
		put_figures(out, measured_list_mean(list, side), compares, 1);
	g_string_append(out, "mean\n");
}

static json_object *need_value(struct measured_need need)
{
	json_object *value = json_object_new_object();

	measurement_put_number(value, "pages", need.pages);
	measurement_put_number(value, "windows", need.windows);
	measurement_put_number(value, "rss_kib", need.rss_kib);
	measurement_put_number(value, "peak_kib", need.peak_kib);
	return value;
}

json_object *measured_list_json(const GPtrArray *list)
{
	json_object *top = json_object_new_object(), *commands = json_object_new_array();
	json_object *mean = need_value(measured_list_mean(list, false));

	for (guint i = 0; i < list->len; i++) {
		g_autofree char *command = text_for_shell_command(
			((const struct measurement *)list->pdata[i])->command);
		json_object *each = measurement_json(list->pdata[i]);

		json_put_text(each, "command", command);
		json_object_array_add(commands, each);
	}
	if (has_baselines(list))
		json_object_object_add(mean, "baseline",
				       need_value(measured_list_mean(list, true)));
	json_object_object_add(top, "commands", commands);
	json_object_object_add(top, "mean", mean);
	return top;
}
