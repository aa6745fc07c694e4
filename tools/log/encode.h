/* SPDX-License-Identifier: MIT */
/* Turns a thread's chunks into compressed blocks. */
#pragma once

#include <glib.h>

#include "log/format.h"

struct encoder;

struct encoder *encoder_new(bool timed);
void encoder_free(struct encoder *encoder);

/* Adds the chunk after the last one that was added, or starts a block. */
void encoder_add(struct encoder *encoder, const struct chunk *chunk, const uint32_t *words);
bool encoder_is_full(const struct encoder *encoder);

/* These append a block to `out`. `shared` has the flags, and the fields that are the run's. */
void encoder_finish(struct encoder *encoder, struct log_block shared, GString *out);
void encoder_put_gap(struct encoder *encoder, const struct chunk *after, struct gap *gap,
		     struct log_block shared, GString *out);
void encoder_put_head(struct log_block head, GString *out);
