/* SPDX-License-Identifier: MIT */
/* Whether the ordered output is the plain one, but for where its code lies. */
#pragma once

#include "elf/outline.h"

/* Fails with the first difference. The markers are the plain output's. */
bool outlines_agree(const struct outline *plain, const struct outline *ordered,
		    const GArray *markers, GError **error);
