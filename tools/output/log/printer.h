/* SPDX-License-Identifier: MIT */
/* What the text forms of a log share. Every line that is not a call starts with "# ". */
#pragma once

#include <stdio.h>

#include "log/filter.h"

struct printer {
	struct log_sink sink;
	FILE *stream; /* if NULL, the text stays in `out` */
	GString *out;
	struct log_run *run;
	const struct log_thread *thread;
	GString **labels; /* by function; the form fills them in as it needs them */
	GArray *open_at_end;
	bool has_timestamps;
	int write_errno;
	void (*finish)(struct printer *printer); /* after a thread; may be NULL */
	void (*clear)(struct printer *printer); /* may be NULL */
};

/* Sets the sink's `end`, which keeps the open calls for printer_put_ending(). */
void printer_init(struct printer *printer, struct log_run *run, FILE *stream, GString *out);

/* After each line. Stops the sink if the stream has failed. */
void printer_pass_on(struct printer *printer);
void printer_flush(struct printer *printer);

void printer_put_spaces(struct printer *printer, size_t count);

/* A column of seconds since the run began, blank if they are not known. */
void printer_put_timestamp(struct printer *printer, uint64_t ns, bool is_known);
void printer_put_name(const struct printer *printer, GString *out, uint32_t function);
void printer_put_heading(struct printer *printer);
void printer_put_loss(struct printer *printer, const struct log_loss *loss);

/* Whether printer_put_ending() has anything to say. */
bool printer_has_ending(const struct printer *printer);

/* The signal and the open calls, unless the thread ended normally. Past `most` lines the middle is
 * cut. */
void printer_put_ending(struct printer *printer, guint most);
void printer_put_unlogged(struct printer *printer);

/* The forms. Each returns a printer that printer_free() frees. */
struct printer *classic_printer_new(struct log_run *run, FILE *stream, GString *out);
struct printer *tree_printer_new(struct log_run *run, FILE *stream, GString *out);
void printer_free(struct printer *printer);

/* The timeline takes all its threads at once. Returns whether any call passed the selection. */
struct printer *timeline_printer_new(struct log_run *run, FILE *stream, GString *out);
bool timeline_print(struct printer *printer, const GPtrArray *threads,
		    const struct log_selection *selection);

/* The bytes of a call's line in the classic form. */
size_t classic_line_length(struct printer *printer, const struct log_call *call);
