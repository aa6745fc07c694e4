/* SPDX-License-Identifier: MIT */
#include "sys/image-path.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sys/process.h"

#define MAPS_DIGITS 8 /* /proc/self/maps pads an address to this many */

static char *append_hex(char *text, uintptr_t value, int least_digits)
{
	int shift = 4 * (least_digits - 1);

	while (value >> shift >> 4)
		shift += 4;
	for (; shift >= 0; shift -= 4)
		*text++ = "0123456789abcdef"[value >> shift & 15];
	return text;
}

static uintptr_t first_page(const struct image *image)
{
	return (image->base + image_segment(image, PT_LOAD)->p_vaddr) & -(uintptr_t)getpagesize();
}

/* The kernel's name for the file holds whatever the program has done to its directory since. */
static bool read_link(const struct image *image, char *path, size_t size)
{
	const ElfW(Phdr) *first = image_segment(image, PT_LOAD);
	uintptr_t page = (uintptr_t)getpagesize(), start = image->base + first->p_vaddr;
	char link[64] = "/proc/self/map_files/";
	char *end = append_hex(link + strlen(link), first_page(image), 1);

	*end++ = '-';
	append_hex(end, (start + first->p_filesz + page - 1) & -page, 1);
	return readlink(link, path, size - 1) > 0 ||
	       (!*image->name && readlink("/proc/self/exe", path, size - 1) > 0);
}

/* The same name by open and read alone, which is slower, and garbles a newline. */
static bool read_maps(const struct image *image, char *path, size_t size)
{
	char start[32] = "^";
	const char *name;
	size_t length;

	*append_hex(start + 1, first_page(image), MAPS_DIGITS) = '-';
	name = process_find_line("/proc/self/maps", start, path, size) ? strchr(path, '/') : NULL;
	length = name ? strlen(name) : 0;
	if (name)
		memmove(path, name, length);
	memset(path + length, 0, size - length);
	return name;
}

void image_find_path(const struct image *image, char *path, size_t size)
{
	static const char deleted[] = " (deleted)";
	const char *name = *image->name ? image->name : (const char *)getauxval(AT_EXECFN);
	long length = 0;

	if (process_is_sandboxed() ? process_may_use_files() && read_maps(image, path, size) :
				     read_link(image, path, size)) {
		length = (long)strlen(path) - (long)strlen(deleted);
		if (length > 0 && text_equal(path + length, deleted))
			path[length] = '\0';
		return;
	}
	if (name && *name != '/' && !process_is_sandboxed())
		length = syscall(SYS_getcwd, path, size - 1);
	if (length > 0)
		path[length - 1] = '/';
	if (name)
		strncat(path, name, size - 1 - strlen(path));
}
