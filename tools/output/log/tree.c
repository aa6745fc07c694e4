/* SPDX-License-Identifier: MIT */
/*
 * The calls as a tree, with repeats folded:
 *
 *	1.20 ms  main
 *	 840 us    1,000 times:
 *	 500 us      read x2
 *	 340 us      parse
 *
 * A call can be folded only once it has ended, so lines wait in a window. An
 * item is a call with all that it made, or a group. As each ends, it joins the
 * item before it if they are alike, or else may complete a round of a group.
 * When the window is full, it is printed, and nothing later joins those lines.
 */
#include "base/text.h"
#include "output/log/printer.h"

#define WINDOW_LINES 65536
#define MAX_ROUND_ITEMS 8
#define GROUP UINT32_MAX
#define TIME_WIDTH 7
#define MAX_INDENT 100 /* in levels; a stack overflow would be gigabytes of spaces */

struct line {
	uint32_t function; /* or GROUP */
	uint32_t level;
	uint64_t times;
	uint64_t ns; /* of all the calls that it stands for */
	uint32_t round_items; /* of a group */
	bool has_ended;
	bool is_resumed;
	uint64_t start_ns; /* of the first; on the second line of a call, its end */
};

struct tree {
	struct printer printer;
	GArray *lines;
	GArray *items; /* where each starts: the open calls, each followed by its ended children */
	GArray *open; /* the items of the open calls that are in the window */
	uint32_t level; /* of the next call */
};

static struct line *line_at(const struct tree *tree, guint index)
{
	return &g_array_index(tree->lines, struct line, index);
}

/* For one past the last item, this is the end of the lines. */
static guint start_of(const struct tree *tree, guint item)
{
	return item < tree->items->len ? g_array_index(tree->items, guint, item) : tree->lines->len;
}

static void put_line(struct tree *tree, const struct line *line, const char *remark)
{
	struct printer *printer = &tree->printer;
	GString **name = line->function == GROUP ? NULL : &printer->labels[line->function];

	if (printer->has_timestamps)
		printer_put_timestamp(printer, line->start_ns, !line->is_resumed);
	if (printer->run->header.timed)
		g_string_append_printf(
			printer->out, "%*s  ", TIME_WIDTH,
			!line->has_ended || line->is_resumed ? "" : text_duration(line->ns).text);
	printer_put_spaces(printer, 2 * (size_t)MIN(line->level, MAX_INDENT));
	if (line->level > MAX_INDENT)
		g_string_append_printf(printer->out, "[%u] ", line->level);
	if (name && !*name)
		printer_put_name(printer, *name = g_string_new(NULL), line->function);
	if (name)
		g_string_append_len(printer->out, (*name)->str, (gssize)(*name)->len);
	if (line->times > 1)
		g_string_append_printf(printer->out,
				       name ? " x%s" : "%s times:", GROUPED(line->times));
	g_string_append(printer->out, remark);
	g_string_append_c(printer->out, '\n');
	printer_pass_on(printer);
}

static void print_window(struct tree *tree)
{
	for (guint i = 0; i < tree->lines->len && !tree->printer.sink.is_done; i++)
		put_line(tree, line_at(tree, i),
			 line_at(tree, i)->is_resumed ? " (entered earlier)" : "");
	g_array_set_size(tree->lines, 0);
	g_array_set_size(tree->items, 0);
	g_array_set_size(tree->open, 0);
}

/* Whether the lines from `again` to the end repeat those from `first`, which lie deeper. */
static bool repeats(const struct tree *tree, guint first, guint again, uint32_t deeper,
		    bool any_times)
{
	if (again - first != tree->lines->len - again)
		return false;
	for (guint i = 0; i < again - first; i++) {
		const struct line *a = line_at(tree, first + i), *b = line_at(tree, again + i);

		if (a->function != b->function || a->level != b->level + deeper ||
		    (a->times != b->times && (i || !any_times)) || a->is_resumed || b->is_resumed)
			return false;
	}
	return true;
}

/* Adds the times of the items from this one on to the lines from `first`, and removes them. */
static uint64_t absorb(struct tree *tree, guint first, guint item)
{
	guint again = start_of(tree, item);
	uint64_t ns = 0;

	for (guint i = item; i < tree->items->len; i++)
		ns += line_at(tree, start_of(tree, i))->ns;
	for (guint i = 0; again + i < tree->lines->len; i++)
		line_at(tree, first + i)->ns += line_at(tree, again + i)->ns;
	g_array_set_size(tree->lines, again);
	g_array_set_size(tree->items, item);
	return ns;
}

static bool join_previous(struct tree *tree)
{
	guint last = tree->items->len - 1, first = start_of(tree, last - 1);

	if (!repeats(tree, first, start_of(tree, last), 0, true))
		return false;
	line_at(tree, first)->times += line_at(tree, start_of(tree, last))->times;
	absorb(tree, first, last);
	return true;
}

static bool join_group(struct tree *tree, guint count)
{
	guint round = tree->items->len - count, head = start_of(tree, round - 1);
	struct line *group = line_at(tree, head);

	if (group->round_items != count ||
	    !repeats(tree, head + 1, start_of(tree, round), 1, false))
		return false;
	group->times++;
	group->ns += absorb(tree, head + 1, round);
	return true;
}

static bool start_group(struct tree *tree, guint count)
{
	guint round = tree->items->len - count, first = start_of(tree, round - count);
	struct line group = { GROUP, tree->level, 2,	 0,
			      count, true,	  false, line_at(tree, first)->start_ns };

	if (!repeats(tree, first, start_of(tree, round), 0, false))
		return false;
	absorb(tree, first, round);
	for (guint item = round - count; item < round; item++)
		group.ns += line_at(tree, start_of(tree, item))->ns;
	for (guint i = first; i < tree->lines->len; i++)
		line_at(tree, i)->level++;
	g_array_insert_val(tree->lines, first, group);
	g_array_set_size(tree->items, round - count + 1);
	return true;
}

static void fold_last_item(struct tree *tree)
{
	guint parent_end =
		tree->open->len ? g_array_index(tree->open, guint, tree->open->len - 1) + 1 : 0;
	bool folded;

	do {
		guint siblings = tree->items->len - parent_end;

		folded = siblings > 1 && join_previous(tree);
		for (guint count = 2; !folded && count < siblings && count <= MAX_ROUND_ITEMS;
		     count++)
			folded = join_group(tree, count) ||
				 (2 * count <= siblings && start_group(tree, count));
	} while (folded);
}

static void enter(struct log_sink *sink, const struct log_call *call)
{
	struct tree *tree = (struct tree *)sink;
	struct line line = { call->function,   tree->level++, 1, 0, 0, false,
			     call->is_resumed, call->start_ns };

	if (tree->lines->len >= WINDOW_LINES)
		print_window(tree);
	g_array_append_val(tree->open, tree->items->len);
	g_array_append_val(tree->items, tree->lines->len);
	g_array_append_val(tree->lines, line);
}

static void leave(struct log_sink *sink, const struct log_call *call, uint64_t end_ns)
{
	struct tree *tree = (struct tree *)sink;
	struct line ended = { call->function,	--tree->level, 1, end_ns - call->start_ns, 0, true,
			      call->is_resumed, call->start_ns };
	guint item;

	if (!tree->open->len) {
		print_window(tree);
		ended.start_ns = end_ns;
		if (tree->printer.run->header.timed && !call->is_resumed)
			put_line(tree, &ended, call->is_unfinished ? " (so far)" : " (returns)");
		return;
	}
	item = g_array_index(tree->open, guint, tree->open->len - 1);
	*line_at(tree, start_of(tree, item)) = ended;
	g_array_set_size(tree->open, tree->open->len - 1);
	g_array_set_size(tree->items, item + 1);
	fold_last_item(tree);
}

static void lose(struct log_sink *sink, const struct log_loss *loss)
{
	print_window((struct tree *)sink);
	printer_put_loss((struct printer *)sink, loss);
}

static void finish(struct printer *printer)
{
	print_window((struct tree *)printer);
}

static void clear(struct printer *printer)
{
	struct tree *tree = (struct tree *)printer;

	g_array_unref(tree->lines);
	g_array_unref(tree->items);
	g_array_unref(tree->open);
}

struct printer *tree_printer_new(struct log_run *run, FILE *stream, GString *out)
{
	struct tree *tree = g_new0(struct tree, 1);

	printer_init(&tree->printer, run, stream, out);
	tree->printer.sink.enter = enter;
	tree->printer.sink.leave = leave;
	tree->printer.sink.lose = lose;
	tree->printer.finish = finish;
	tree->printer.clear = clear;
	tree->lines = g_array_new(false, false, sizeof(struct line));
	tree->items = g_array_new(false, false, sizeof(guint));
	tree->open = g_array_new(false, false, sizeof(guint));
	return &tree->printer;
}
