/* SPDX-License-Identifier: MIT */
#include "link/archive.h"

#include <ar.h>
#include <stdio.h>
#include <string.h>

#include "base/sorted.h"

#define THIN_MAGIC "!<thin>\n"

static void member_clear(void *pointer)
{
	struct archive_member *member = pointer;

	g_free(member->name);
	g_free(member->path);
	if (member->replacement)
		g_string_free(member->replacement, true);
}

static uint64_t read_field(const char *field, size_t size)
{
	g_autofree char *text = g_strndup(field, size);

	return g_ascii_strtoull(text, NULL, 10);
}

/* "name/", or "/OFFSET" into the table of long names, where each ends with "/\n". */
static char *read_name(const struct ar_hdr *header, const struct archive_member *long_names)
{
	const char *name = header->ar_name, *end = memchr(name, '/', sizeof(header->ar_name));
	uint64_t offset = read_field(name + 1, sizeof(header->ar_name) - 1);

	if (end != name)
		return g_strchomp(
			g_strndup(name, end ? (size_t)(end - name) : sizeof(header->ar_name)));
	if (!g_ascii_isdigit(name[1]) || !long_names->bytes || offset >= long_names->size)
		return NULL;
	name = long_names->bytes + offset;
	end = memmem(name, long_names->size - offset, "/\n", 2);
	return end ? g_strndup(name, (size_t)(end - name)) : NULL;
}

static char *path_beside(const char *archive, const char *name)
{
	g_autofree char *directory = g_path_get_dirname(archive);

	return g_build_filename(g_path_is_absolute(name) ? "/" : directory, name, NULL);
}

bool archive_is_thin(GMappedFile *content)
{
	return g_mapped_file_get_length(content) >= SARMAG &&
	       !memcmp(g_mapped_file_get_contents(content), THIN_MAGIC, SARMAG);
}

GArray *archive_read(GMappedFile *content, const char *path)
{
	const char *bytes = g_mapped_file_get_contents(content);
	size_t size = g_mapped_file_get_length(content), next = SARMAG;
	bool is_thin = archive_is_thin(content);
	g_autoptr(GArray) members = g_array_new(false, false, sizeof(struct archive_member));
	struct archive_member long_names = { 0 };

	g_array_set_clear_func(members, member_clear);
	if (!is_thin && (size < SARMAG || memcmp(bytes, ARMAG, SARMAG) != 0))
		return NULL;
	while (next + sizeof(struct ar_hdr) <= size) {
		const struct ar_hdr *header = (const struct ar_hdr *)(bytes + next);
		struct archive_member member = { .header = bytes + next,
						 .name = read_name(header, &long_names),
						 .size = read_field(header->ar_size,
								    sizeof(header->ar_size)) };

		next += sizeof(*header);
		if (is_thin && member.name) {
			member.path = path_beside(path, member.name);
		} else {
			member.bytes = bytes + next;
			next += member.size;
		}
		g_array_append_val(members, member);
		if (next > size || memcmp(header->ar_fmag, ARFMAG, sizeof(header->ar_fmag)) != 0)
			return NULL;
		next += next % 2;
		if (!memcmp(header->ar_name, "// ", 3))
			long_names = member;
	}
	return g_steal_pointer(&members);
}

struct shift {
	uint64_t from, to; /* the offsets of a member's header */
};

static bool put_member(FILE *stream, const struct archive_member *member, GError **error)
{
	struct ar_hdr header = *(const struct ar_hdr *)member->header;
	const char *bytes = member->replacement ? member->replacement->str : member->bytes;
	size_t size = member->replacement ? member->replacement->len : member->size;
	g_autofree char *loaded = NULL, *field = NULL;

	if (!bytes && !g_file_get_contents(member->path, &loaded, &size, error))
		return false;
	field = g_strdup_printf("%-10zu", size);
	memcpy(header.ar_size, field, sizeof(header.ar_size));
	fwrite(&header, sizeof(header), 1, stream);
	fwrite(bytes ? bytes : loaded, 1, size, stream);
	if (size % 2)
		fputc('\n', stream);
	return true;
}

static uint64_t read_big_endian(const char *bytes, size_t size)
{
	uint64_t number = 0;

	for (size_t i = 0; i < size; i++)
		number = number << 8 | (uint8_t)bytes[i];
	return number;
}

/* The index has a count, and then the offset of each symbol's member. */
static void put_index(FILE *stream, const struct archive_member *index, const GArray *shifts)
{
	size_t width = !memcmp(index->header, "/SYM64/", 7) ? 8 : 4;
	uint64_t count;

	if ((width == 4 && memcmp(index->header, "/ ", 2) != 0) || index->size < width)
		return;
	count = MIN(read_big_endian(index->bytes, width), index->size / width - 1);
	fseek(stream, (long)(SARMAG + sizeof(struct ar_hdr) + width), SEEK_SET);
	for (uint64_t i = 1; i <= count; i++) {
		guint found = COUNT_UP_TO(shifts, struct shift,
					  read_big_endian(index->bytes + i * width, width));
		uint64_t offset = GUINT64_TO_BE(
			found ? g_array_index(shifts, struct shift, found - 1).to : 0);

		fwrite((const char *)&offset + sizeof(offset) - width, width, 1, stream);
	}
}

bool archive_write(GMappedFile *content, const GArray *members, const char *path, GError **error)
{
	g_autoptr(GArray) shifts = g_array_new(false, false, sizeof(struct shift));
	FILE *stream = fopen(path, "we");
	bool has_all = true, has_failed;

	if (!stream)
		return fail_errno(error, "cannot write %s", path);
	fputs(ARMAG, stream);
	for (guint i = 0; has_all && i < members->len; i++) {
		const struct archive_member *member =
			&g_array_index(members, struct archive_member, i);
		struct shift shift = { (uint64_t)(member->header -
						  g_mapped_file_get_contents(content)),
				       (uint64_t)ftell(stream) };

		g_array_append_val(shifts, shift);
		has_all = put_member(stream, member, error);
	}
	put_index(stream, &g_array_index(members, struct archive_member, 0), shifts);
	has_failed = ferror(stream);
	has_failed |= fclose(stream) != 0;
	return has_all && (!has_failed || fail_errno(error, "cannot write %s", path));
}
