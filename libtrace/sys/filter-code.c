/* SPDX-License-Identifier: MIT */
/*
 * Nothing tells a process that it has got a filter, and asking may be fatal. So we
 * look for the code beforehand: the number of the call, and close by the instruction
 * that makes it, or the argument that a wrapper of the program's own would be given.
 */
#include "sys/filter-code.h"

#include <string.h>

#define NEARBY_BYTES 64

struct bytes {
	const char *start;
	size_t size;
};

#define BYTES(text)                    \
	{                              \
		text, sizeof(text) - 1 \
	}

struct sign {
	struct bytes number; /* the instruction that loads it, or the end of that */
	struct bytes nearby[2];
	bool is_argument; /* then libc's syscall() may be what it is for */
};

#if defined(__x86_64__)
#define TRAP BYTES("\x0f\x05")
#define SECCOMP "\x3d\x01\0\0"
#define PRCTL "\x9d\0\0\0"
#define SET_SECCOMP "\x16\0\0\0"

static const struct sign signs[] = {
	{ BYTES("\xb8" SECCOMP), { TRAP }, false }, /* mov to eax */
	{ BYTES("\xc0" SECCOMP), { TRAP }, false }, /* mov to rax */
	{ BYTES("\xbf" SECCOMP), { BYTES("\xbe\x01\0\0\0") }, true }, /* mov to edi, and to esi */
	{ BYTES("\xb8" PRCTL), { TRAP, BYTES(SET_SECCOMP) }, false },
	{ BYTES("\xc0" PRCTL), { TRAP, BYTES(SET_SECCOMP) }, false },
	{ BYTES("\xbf" PRCTL), { BYTES("\xbe" SET_SECCOMP) }, true },
};
#elif defined(__i386__)
#define TRAP BYTES("\xcd\x80")

static const struct sign signs[] = {
	{ BYTES("\xb8\x62\x01\0\0"), { TRAP }, false },
	{ BYTES("\xb8\xac\0\0\0"), { TRAP, BYTES("\x16\0\0\0") }, false },
};
#else /* arm64 */
#define TRAP BYTES("\x01\0\0\xd4")

static const struct sign signs[] = {
	{ BYTES("\xa8\x22\x80"), { TRAP }, false }, /* mov to x8 or w8 */
	{ BYTES("\xe8\x14\x80"), { TRAP, BYTES("\xc0\x02\x80") }, false },
};
#endif

static bool holds(struct bytes code, struct bytes wanted)
{
	return !wanted.size || memmem(code.start, code.size, wanted.start, wanted.size);
}

static struct bytes around(struct bytes code, const char *at)
{
	size_t before = (size_t)(at - code.start), after = code.size - before;

	before = before < NEARBY_BYTES ? before : NEARBY_BYTES;
	return (struct bytes){ at - before,
			       before + (after < NEARBY_BYTES ? after : NEARBY_BYTES) };
}

static void note_import(const struct import *import, void *has_syscall)
{
	*(bool *)has_syscall |= text_equal(import->name, "syscall");
}

static bool is_sign(const struct image *image, struct bytes code, const char *at,
		    const struct sign *sign)
{
	bool has_syscall = false;

	if (*at != *sign->number.start ||
	    (size_t)(code.start + code.size - at) < sign->number.size ||
	    memcmp(at, sign->number.start, sign->number.size) != 0 ||
	    !holds(around(code, at), sign->nearby[0]) || !holds(around(code, at), sign->nearby[1]))
		return false;
	if (sign->is_argument)
		image_visit_imports(image, note_import, &has_syscall);
	return !has_syscall;
}

/* The signs of one call share their second byte, which is rare enough for memchr to be quick. */
static bool has_sign(const struct image *image, struct bytes code, char second)
{
	const char *end = code.start + code.size;

	for (const char *at = code.start + 1;
	     at < end && (at = memchr(at, second, (size_t)(end - at))); at++)
		for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
			if (signs[i].number.start[1] == second &&
			    is_sign(image, code, at - 1, &signs[i]))
				return true;
	return false;
}

bool image_sets_filter(const struct image *image)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		const ElfW(Phdr) *segment = &image->segments[i];
		struct bytes code = { (const char *)(image->base + segment->p_vaddr),
				      segment->p_filesz };

		if (segment_is_code(segment) &&
		    (has_sign(image, code, signs[0].number.start[1]) ||
		     has_sign(image, code, signs[ARRAY_SIZE(signs) - 1].number.start[1])))
			return true;
	}
	return false;
}
