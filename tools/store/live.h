/* SPDX-License-Identifier: MIT */
/* Whether a data directory is still being recorded into. */
#pragma once

#include "base/file.h"

/* Makes the directory live until the result is closed. */
descriptor live_join(const struct folder *top);

/*
 * Fails if a recorder or a recorded process is using the directory. Otherwise no
 * recorder can join it until *claim is closed.
 */
bool live_claim(const char *path, descriptor *claim);

/* Tells the processes that are still running to finish the directory themselves. */
void live_stop_awaiting(const char *path);
