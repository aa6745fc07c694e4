/* SPDX-License-Identifier: MIT */
/* The web page: the files of page/, with the recording as JSON inside. */
#include <string.h>

#include "output/export/html-data.h"
#include "page-files.h"

#define SHA256_BYTES 32

static char *hash_of(const unsigned char *text)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	guint8 digest[SHA256_BYTES];
	gsize length = sizeof(digest);

	g_checksum_update(checksum, text, -1);
	g_checksum_get_digest(checksum, digest, &length);
	return g_base64_encode(digest, length);
}

/* Writes the template up to the slot, and returns what follows that. */
static const char *put_until(FILE *stream, const char *template, const char *slot)
{
	const char *found = strstr(template, slot);

	g_assert(found);
	fwrite(template, 1, (size_t)(found - template), stream);
	return found + strlen(slot);
}

bool output_html(FILE *stream, const struct export_job *job, GError **error)
{
	g_autofree char *style_hash = hash_of(page_style), *script_hash = hash_of(page_script);
	const char *rest = (const char *)page_template;

	(void)error;
	rest = put_until(stream, rest, "@STYLE_HASH@");
	fputs(style_hash, stream);
	rest = put_until(stream, rest, "@SCRIPT_HASH@");
	fputs(script_hash, stream);
	rest = put_until(stream, rest, "@STYLE@");
	fputs((const char *)page_style, stream);
	rest = put_until(stream, rest, "@DATA@");
	html_put_data(stream, job);
	rest = put_until(stream, rest, "@SCRIPT@");
	fputs((const char *)page_script, stream);
	fputs(rest, stream);
	return true;
}
