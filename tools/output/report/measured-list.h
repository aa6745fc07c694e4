/* SPDX-License-Identifier: MIT */
/* What `measure` found of several commands: a row for each, and the mean. */
#pragma once

#include "output/report/measurement.h"

/* Over measurements, of which there is at least one, or over their baselines. */
struct measured_need measured_list_mean(const GPtrArray *list, bool of_baselines);

void output_measured_list_table(GString *out, const GPtrArray *list);
json_object *measured_list_json(const GPtrArray *list);
