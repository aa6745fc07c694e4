/* SPDX-License-Identifier: MIT */
/* The form of MSVC's /ORDER files: a symbol on each line, with its hits and calls as a comment. */
#include "base/text.h"
#include "output/order.h"

void output_msvc(GString *out, const struct order *order)
{
	for (guint i = 0; i < order->functions->len; i++) {
		const struct function *function = order->functions->pdata[i];

		text_append_printable(out, function->name.symbol);
		g_string_append_printf(out, " ; %" PRIu64 " %" PRIu64 "\n",
				       count_or_zero(function->hits),
				       count_or_zero(function->calls));
	}
}
