/* SPDX-License-Identifier: MIT */
/*
 * A plugin that prints each function as it is first entered, indented by depth.
 *
 *   cc -shared -fPIC $(hotorder config --cflags) plugin.c -o plugin.so
 *   hotorder record --plugin plugin.so -- ./prog
 */
#include <hotorder.h>
#include <stdio.h>

static void *on_new_function(void *context, hotorder_id function, int *hook)
{
	const char *symbol = "?", *module = "?";

	(void)context;
	hotorder_function_name(function, &symbol, &module);
	fprintf(stderr, "%*s%s (%s)\n", 2 * ((int)hotorder_depth() - 1), "", symbol, module);
	*hook = 0; /* once is enough */
	return NULL;
}

static void on_shutdown(void *context)
{
	struct hotorder_enumerator *functions;
	uint64_t calls, total = 0;
	hotorder_id function;

	(void)context;
	if (hotorder_enumerate(HOTORDER_FUNCTIONS, &functions))
		return;
	while (!hotorder_enumerator_next(functions, 1, &function, NULL))
		if (!hotorder_function_counts(function, &calls, NULL))
			total += calls;
	hotorder_enumerator_unref(functions);
	fprintf(stderr, "%llu calls\n", (unsigned long long)total);
}

const struct hotorder_client hotorder_plugin = {
	.size = sizeof(hotorder_plugin),
	.events = HOTORDER_EVENT_ENTER,
	.map_function = on_new_function,
	.shutdown = on_shutdown,
};
