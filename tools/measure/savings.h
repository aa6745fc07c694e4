/* SPDX-License-Identifier: MIT */
/* What ordering and packed relocations would save of a program that has been measured. */
#pragma once

#include "measure/measure.h"
#include "output/report/estimate.h"

/* The caller frees its modules. */
struct estimate savings_estimate(const struct measured_build *build);
