/* SPDX-License-Identifier: MIT */
/* The threads that have made a counted call, until they end. */
#pragma once

#include "api/enumerator.h"

void threads_note_current(void);
bool threads_have_news(void);
void threads_announce(void);
collector threads_collect;
