/* SPDX-License-Identifier: MIT */
#pragma once

#include "output/export/export.h"

/* JSON that is safe in a script element. page/common.js has its types. */
void html_put_data(FILE *stream, const struct export_job *job);
