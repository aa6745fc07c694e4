/* SPDX-License-Identifier: MIT */
/* `record --log[=timed]`, and the variables that go with it. */
#pragma once

#include "base/error.h"

/* GLib would take the command's name for the value, so a bare --log is given one beforehand. */
void log_option_complete(char **arguments, const GOptionEntry *options);

/* Checks the option, or else HOTORDER_LOG, and hands it on to the runtime. */
bool log_option_apply(char ***environment, const char *option, GError **error);
