/* SPDX-License-Identifier: MIT */
#include "api/plugin.h"

#include <dlfcn.h>
#include <stdio.h>

#include "api/clients.h"
#include "count/run.h"
#include "sys/message.h"
#include "sys/settings.h"

static const struct hotorder_client *plugin;
static char problem[512];
static bool waiting;

void plugin_load(void)
{
	void *library;

	if (!settings.plugin || !*settings.plugin)
		return;
	library = dlopen(settings.plugin, RTLD_NOW);
	plugin = library ? dlsym(library, "hotorder_plugin") : NULL;
	if (!plugin)
		snprintf(problem, sizeof(problem), "%s", dlerror());
	store(&waiting, true);
	if (run_is_recording())
		plugin_attach();
}

void plugin_attach(void)
{
	int result;

	if (!load(&waiting) || !exchange(&waiting, false))
		return;
	if (!plugin) {
		message("the plugin is not used: ", problem);
		return;
	}
	result = clients_add(plugin);
	if (result < 0 && result != -ECANCELED)
		message("the plugin is not used: ", settings.plugin, ": ",
			result == -EINVAL ? "its hotorder_plugin has no size" :
					    message_error(result));
}
