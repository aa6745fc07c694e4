/* SPDX-License-Identifier: MIT */
/* One line for each call: two spaces a level, and "NAME, id=ID, call count = N". */
#include "base/text.h"
#include "output/log/printer.h"

static const GString *label_of(struct printer *printer, uint32_t function)
{
	GString **label = &printer->labels[function];

	if (G_UNLIKELY(!*label)) {
		*label = g_string_new(NULL);
		printer_put_name(printer, *label, function);
		g_string_append_printf(*label, ", id=%u, call count = ", function);
	}
	return *label;
}

size_t classic_line_length(struct printer *printer, const struct log_call *call)
{
	size_t length = 2 * (size_t)call->depth + label_of(printer, call->function)->len + 2;

	for (uint64_t rest = call->count; rest >= 10; rest /= 10)
		length++;
	return length;
}

static void enter(struct log_sink *sink, const struct log_call *call)
{
	struct printer *printer = (struct printer *)sink;
	const GString *label;

	if (call->is_resumed)
		return;
	label = label_of(printer, call->function);
	if (printer->has_timestamps)
		printer_put_timestamp(printer, call->start_ns, true);
	printer_put_spaces(printer, 2 * (size_t)call->depth);
	g_string_append_len(printer->out, label->str, (gssize)label->len);
	text_append_number(printer->out, call->count);
	g_string_append_c(printer->out, '\n');
	printer_pass_on(printer);
}

static void lose(struct log_sink *sink, const struct log_loss *loss)
{
	printer_put_loss((struct printer *)sink, loss);
}

struct printer *classic_printer_new(struct log_run *run, FILE *stream, GString *out)
{
	struct printer *printer = g_new(struct printer, 1);

	printer_init(printer, run, stream, out);
	printer->sink.enter = enter;
	printer->sink.lose = lose;
	return printer;
}
