/* SPDX-License-Identifier: MIT */
#include "elf/compression.h"

#include <lzma.h>
#include <sys/mman.h>
#include <zstd.h>

#include "base/file.h"

#define COMPRESSION_ZSTD 2 /* ELFCOMPRESS_ZSTD, which glibc has since 2.37 */
#define MAX_EMBEDDED_BYTES (1 << 30)

/* libelf can do this only since 0.189, and only if it was built with zstd. */
static bool expand_zstd(const struct elf_file *file, Elf_Scn *section, GElf_Shdr *header,
			size_t size)
{
	const size_t skip = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section, NULL), *raw = elf_rawdata(section, NULL);
	g_autofree void *bytes = g_try_malloc(size);

	if (!bytes || !raw ||
	    ZSTD_decompress(bytes, size, (char *)data->d_buf + skip, data->d_size - skip) != size)
		return false;
	data->d_buf = bytes;
	data->d_size = header->sh_size = size;
	data->d_type = ELF_T_BYTE;
	*raw = *data; /* which one libdw reads depends on its version */
	header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	g_ptr_array_add(file->expanded, g_steal_pointer(&bytes));
	return gelf_update_shdr(section, header);
}

bool section_expand(const struct elf_file *file, Elf_Scn *section, GError **error)
{
	GElf_Shdr header = { 0 };
	const char *name = elf_section_name(file->elf, section, &header);
	GElf_Chdr compression;

	if (!name || !(header.sh_flags & SHF_COMPRESSED) || header.sh_type == SHT_NOBITS)
		return true;
	if (gelf_getchdr(section, &compression) &&
	    (compression.ch_type == COMPRESSION_ZSTD ?
		     expand_zstd(file, section, &header, compression.ch_size) :
		     elf_compress(section, 0, 0) > 0))
		return true;
	return fail(error, "%s is damaged, or is compressed with neither zlib nor zstd", name);
}

static bool write_expanded_xz(const Elf_Data *data, int fd)
{
	lzma_stream stream = { .next_in = data->d_buf, .avail_in = data->d_size };
	lzma_ret state = lzma_stream_decoder(&stream, MAX_EMBEDDED_BYTES, 0);
	char piece[1 << 16];

	while (state == LZMA_OK && stream.total_out < MAX_EMBEDDED_BYTES) {
		stream.next_out = (uint8_t *)piece;
		stream.avail_out = sizeof(piece);
		state = lzma_code(&stream, LZMA_FINISH);
		if (!descriptor_write(fd, &(GString){ .str = piece,
						      .len = sizeof(piece) - stream.avail_out }))
			state = LZMA_MEM_ERROR;
	}
	lzma_end(&stream);
	return state == LZMA_STREAM_END;
}

struct elf_file *embedded_symbols_open(const struct elf_file *module)
{
	const Elf_Data *data =
		elf_rawdata(elf_file_next_section(module, NULL, EMBEDDED_SYMBOLS_SECTION), NULL);
	struct elf_file *file = NULL;
	int fd;

	if (!data)
		return NULL;
	fd = memfd_create("symbols", MFD_CLOEXEC);
	if (fd >= 0 && write_expanded_xz(data, fd))
		file = elf_file_adopt(fd, module->path, NULL);
	else
		descriptor_close(fd);
	if (file)
		file->host = module;
	else
		say_once("warning: cannot read the symbols in " EMBEDDED_SYMBOLS_SECTION " of %s",
			 module->path);
	return file;
}
