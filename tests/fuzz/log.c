/* SPDX-License-Identifier: MIT */
/*
 * The input is a run's names, stored log and raw stream in a row, each known by its
 * magic. Checksums are put right, or nothing behind them would be reached. The files
 * go into the directory FUZZ_SCRATCH.
 */
#include <glib/gstdio.h>
#include <string.h>

#include "log/files.h"
#include "log/filter.h"
#include "output/log/excerpt.h"
#include "output/log/printer.h"

#define STEM "000000000000000-0000000000000000"
#define NAMES_HEADER_BYTES 28

static void seal_names(GString *names)
{
	uint32_t checksum;

	if (names->len < NAMES_HEADER_BYTES)
		return;
	checksum = log_checksum(names->str + NAMES_HEADER_BYTES, names->len - NAMES_HEADER_BYTES);
	memcpy(names->str + NAMES_HEADER_BYTES - sizeof(checksum), &checksum, sizeof(checksum));
}

static void seal_log(GString *log)
{
	struct log_block head;

	for (size_t at = sizeof(struct log_header); at + sizeof(head) <= log->len;) {
		char *start = log->str + at;

		memcpy(&head, start, sizeof(head));
		at += sizeof(head);
		for (enum block_part part = 0; part < BLOCK_PARTS; at += head.sizes[part++])
			if (at + head.sizes[part] <= log->len)
				head.checksums[part] =
					log_checksum(log->str + at, head.sizes[part]);
		head.checksum = log_block_checksum(&head);
		memcpy(start, &head, sizeof(head));
	}
}

/* Takes the file that starts with the magic off the end of the input. */
static void write_last(GString *input, const char *magic, void (*seal)(GString *), const char *name)
{
	g_autofree char *path = g_build_filename(g_getenv("FUZZ_SCRATCH"), name, NULL);
	const char *start = memmem(input->str, input->len, magic, strlen(magic));
	g_autoptr(GString) file = NULL;

	g_unlink(path);
	if (!start)
		return;
	file = g_string_new_len(start, input->str + input->len - start);
	g_string_truncate(input, input->len - file->len);
	if (seal)
		seal(file);
	g_assert(g_file_set_contents_full(path, file->str, (gssize)file->len,
					  G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

/* The stream fills up, which stops a log that is too deep to print. */
static void print(struct log_run *run, bool as_tree, struct log_selection selection)
{
	static char room[1 << 12];
	g_autoptr(GString) out = g_string_new(NULL);
	FILE *stream = fmemopen(room, sizeof(room), "w");
	struct printer *printer =
		(as_tree ? tree_printer_new : classic_printer_new)(run, stream, out);
	struct log_filter *filter = log_filter_new(run, &selection);

	for (guint i = 0; i < run->threads->len && !printer->sink.is_done; i++) {
		printer->thread = log_thread_at(run, i);
		printer_put_heading(printer);
		log_filter_replay(filter, printer->thread, &printer->sink);
		if (printer->finish)
			printer->finish(printer);
		printer_put_ending(printer, G_MAXUINT);
	}
	log_filter_free(filter);
	printer_free(printer);
	fclose(stream);
}

static void print_timeline(struct log_run *run)
{
	static char room[1 << 12];
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(GPtrArray) threads = g_ptr_array_new();
	FILE *stream = fmemopen(room, sizeof(room), "w");
	struct printer *printer = timeline_printer_new(run, stream, out);

	for (guint i = 0; i < run->threads->len; i++)
		g_ptr_array_add(threads, (void *)log_thread_at(run, i));
	if (threads->len)
		timeline_print(printer, threads, &(struct log_selection){ 0 });
	printer_free(printer);
	fclose(stream);
}

/* A few bytes may say that a million calls are open. Each pass opens them all. */
static uint64_t calls_to_reopen(const struct log_run *run)
{
	uint64_t calls = 0;

	for (guint i = 0; i < run->blocks->len; i++) {
		const struct log_block *head =
			&g_array_index(run->blocks, struct placed_block, i).head;

		calls += MAX(head->depth, head->end_depth);
	}
	return calls;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
	g_autoptr(Folder) top = folder_open(NULL, g_getenv("FUZZ_SCRATCH"), NULL);
	g_autofree char *name = log_stream_name(STEM);
	g_autofree char *stream = g_build_filename(RECORD_DIRECTORY, name, NULL);
	g_autoptr(LogRun) run = NULL;

	write_last(input, STREAM_MAGIC, NULL, stream);
	write_last(input, LOG_MAGIC, seal_log, LOGS_DIRECTORY "/" STEM LOG_SUFFIX);
	write_last(input, LOG_NAMES_MAGIC, seal_names, LOGS_DIRECTORY "/" STEM LOG_NAMES_SUFFIX);
	run = log_run_open(top, STEM, 1);
	/* That is within the limits, but takes seconds under the fuzzer's instrumentation. */
	if (calls_to_reopen(run) > STREAM_MAX_DEPTH)
		return 0;
	print(run, false, (struct log_selection){ 0 });
	if (calls_to_reopen(run) > STREAM_MAX_DEPTH / 16)
		return 0;
	print_timeline(run);
	print(run, true, (struct log_selection){ .has_tail = true, .tail = 5 });
	print(run, true, (struct log_selection){ .depth = 3, .least_ns = 100 });
	output_log_excerpt(g_string_truncate(input, 0), top, 4096);
	return 0;
}
