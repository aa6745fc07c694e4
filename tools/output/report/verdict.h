/* SPDX-License-Identifier: MIT */
/* What `verify` prints. */
#pragma once

#include "fit/judgement.h"

void output_verdict_table(const struct judgement *judgement);
void output_verdict_json(const struct judgement *judgement);
