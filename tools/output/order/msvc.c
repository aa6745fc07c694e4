/* SPDX-License-Identifier: MIT */
/* The form of MSVC's /ORDER files: a symbol on each line, with its hits and calls as a comment. */
#include "base/text.h"
#include "output/order/order.h"

void output_msvc(GString *out, const struct order *order)
{
	for (guint i = 0; i < order->hot_count; i++) {
		const struct placement *placement = order_placement(order, i);

		if (placement->is_startup_file)
			continue;
		text_append_printable(out, placement->symbol);
		g_string_append_printf(out, " ; %" PRIu64 " %" PRIu64 "\n", placement->hits,
				       placement->calls);
	}
}
