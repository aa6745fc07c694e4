/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/* Notes which file standard error is: the program may later reuse the number for its data. */
void message_capture_stream(void);
bool message_stream_is_intact(void);

/* Writes "hotorder: " and the parts as one line. It needs little stack, and is safe in a hook. */
void message_write(const char *const parts[], size_t count);

#define message(...)                                        \
	message_write((const char *const[]){ __VA_ARGS__ }, \
		      ARRAY_SIZE(((const char *const[]){ __VA_ARGS__ })))

const char *message_error(int negative_errno);

/* Drops the signals of `candidates` that are pending now and were not in `pending_before`. */
void signals_discard_new(uint64_t candidates, uint64_t pending_before);
uint64_t signals_pending(void);

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))
