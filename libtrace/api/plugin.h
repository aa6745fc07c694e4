/* SPDX-License-Identifier: MIT */
/* The client that HOTORDER_PLUGIN names. */
#pragma once

/* From our constructor: a hook is no place for dlopen. */
void plugin_load(void);

/* Registers it, the first time. So a process with no instrumented code never hears from it. */
void plugin_attach(void);
