/* SPDX-License-Identifier: MIT */
#include "log/names.h"

#include <string.h>
#include <zstd.h>

#include "log/files.h"
#include "log/format.h"

#define UNNAMED "(unnamed)"

struct names_header {
	char magic[16];
	uint32_t version;
	uint32_t edge_count;
	uint32_t checksum; /* of the frame that follows */
};

static void put_text(GString *out, const char *text)
{
	g_string_append(out, text ? text : "");
	g_string_append_c(out, '\0');
}

static void put_functions(GString *out, const struct profile *profile)
{
	g_autofree const struct function **by_rank =
		g_new0(const struct function *, profile->functions->len + 2);

	for (guint i = 0; i < profile->functions->len; i++) {
		const struct function *function = profile->functions->pdata[i];

		if (count_or_zero(function->calls))
			by_rank[function->first] = function;
	}
	for (const struct function **function = by_rank + 1; *function; function++) {
		put_text(out, (*function)->module->name);
		put_text(out, (*function)->name.symbol);
		put_text(out, (*function)->name.local ? "local" : "global");
		put_text(out, (*function)->name.file);
	}
}

bool log_names_write(const struct folder *top, const struct log_identity *run,
		     const struct profile *profile, const GArray *edges, GError **error)
{
	g_autofree char *file = log_file_name(run->start_ms, run->id, LOG_NAMES_SUFFIX);
	g_autoptr(GString) plain =
		g_string_new_len(edges->data, (gssize)(edges->len * sizeof(struct log_edge)));
	g_autoptr(GString) packed = g_string_new(NULL);
	g_autoptr(Folder) logs = logs_folder_make(top, error);
	struct names_header header = { LOG_NAMES_MAGIC, LOG_VERSION, edges->len, 0 };
	size_t size;

	if (!logs)
		return false;
	put_text(plain, run->program);
	put_functions(plain, profile);
	g_string_set_size(packed, ZSTD_compressBound(plain->len));
	size = ZSTD_compress(packed->str, packed->len, plain->str, plain->len, 1);
	if (ZSTD_isError(size))
		return fail(error, "cannot compress %s: %s", file, ZSTD_getErrorName(size));
	g_string_truncate(packed, size);
	header.checksum = log_checksum(packed->str, size);
	g_string_prepend_len(packed, (const char *)&header, sizeof(header));
	return file_replace(logs, file, packed, error);
}

bool log_expand(const void *bytes, size_t size, size_t limit, GString *out)
{
	unsigned long long expanded = size ? ZSTD_getFrameContentSize(bytes, size) : 0;

	if (expanded > limit)
		return false;
	g_string_set_size(out, (size_t)expanded);
	return !size || ZSTD_decompress(out->str, out->len, bytes, size) == out->len;
}

/* The content ends with a NUL of GString's, so text is safe to read even where it is cut off. */
static const char *take_text(const char **next, const char *end)
{
	const char *text = *next < end ? *next : "";

	*next += *next < end ? strlen(text) + 1 : 0;
	return text;
}

static bool parse_content(struct log_names *names, uint32_t edge_count)
{
	const char *next = names->content->str, *end = next + names->content->len;
	const struct log_edge *edges = (const void *)next;

	if (edge_count > names->content->len / sizeof(*edges))
		return false;
	next += edge_count * sizeof(*edges);
	names->program = take_text(&next, end);
	while (next < end && names->functions->len <= MAX_FUNCTIONS) {
		struct log_function function = { .module = take_text(&next, end) };

		function.name.symbol = take_text(&next, end);
		function.name.local = !strcmp(take_text(&next, end), "local");
		function.name.file = take_text(&next, end);
		function.name.file = *function.name.file ? function.name.file : NULL;
		g_array_append_val(names->functions, function);
	}
	for (uint32_t i = 0; i < edge_count; i++)
		if (MAX(edges[i].function, edges[i].caller) >= names->functions->len)
			return false;
	names->edges = edges;
	names->edge_count = edge_count;
	return true;
}

bool log_names_read(struct log_names *names, const struct folder *logs, const char *file,
		    GError **error)
{
	g_autoptr(GString) packed = file_read(logs, file, MAX_PROFILE_BYTES, error);
	g_autofree char *path = folder_path(logs, file);
	struct log_function unnamed = { .module = "", .name.symbol = UNNAMED };
	struct names_header header = { 0 };
	size_t start;

	*names = (struct log_names){ .program = "",
				     .functions = g_array_new(false, false, sizeof(unnamed)),
				     .content = g_string_new(NULL) };
	g_array_append_val(names->functions, unnamed);
	if (!packed)
		return false;
	start = MIN(packed->len, sizeof(header));
	memcpy(&header, packed->str, start);
	if (!log_check_version(header.magic, LOG_NAMES_MAGIC, header.version, path, error))
		return false;
	return (start < packed->len &&
		log_checksum(packed->str + start, packed->len - start) == header.checksum &&
		log_expand(packed->str + start, packed->len - start, MAX_PROFILE_BYTES,
			   names->content) &&
		parse_content(names, header.edge_count)) ||
	       fail(error, "%s is damaged", path);
}

void log_names_clear(struct log_names *names)
{
	for (guint i = 0; i < names->functions->len; i++)
		g_free(log_function_at(names, i)->display);
	g_array_unref(names->functions);
	g_string_free(names->content, true);
}

const char *log_function_display(const struct log_names *names, uint32_t number)
{
	struct log_function *function = log_function_at(names, number);

	if (!function->display)
		function->display = symbol_demangle(function->name.symbol);
	return function->display;
}
