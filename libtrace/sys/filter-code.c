/* SPDX-License-Identifier: MIT */
#include "sys/filter-code.h"

#include <string.h>

#define NEARBY_BYTES 64
#define STATEMENT_BYTES 32 /* of the code that stores one */
#define X86_STORE_CONSTANT '\xc7'

struct bytes {
	const char *start;
	size_t size;
};

#define BYTES(text) ((struct bytes){ text, sizeof(text) - 1 })

#if defined(__x86_64__)
#define TRAP "\x0f\x05"
#define LOADS "\xb8\xc0" /* how the instruction ends that has a constant for eax, or rax */
#define SECCOMP "\x3d\x01\0\0"
#define PRCTL "\x9d\0\0\0"
#define SET_SECCOMP "\x16\0\0\0"
#elif defined(__i386__)
#define TRAP "\xcd\x80"
#define LOADS "\xb8"
#define SECCOMP "\x62\x01\0\0"
#define PRCTL "\xac\0\0\0"
#define SET_SECCOMP "\x16\0\0\0"
#else /* arm64, where the constant is spread over the first three bytes of a mov */
#define TRAP "\x01\0\0\xd4"
#define LOADS "\xa8\xe8"
#define SECCOMP "\x22\x80"
#define PRCTL "\x14\x80"
#define SET_SECCOMP "\xc0\x02\x80"
#endif

#define RETURN "\x06\0" /* BPF_RET | BPF_K */
#define ALLOW "\0\0\xff\x7f"

typedef bool place_test(struct bytes segment, const char *at);

static bool holds(struct bytes place, struct bytes wanted)
{
	return memmem(place.start, place.size, wanted.start, wanted.size);
}

static struct bytes around(struct bytes segment, const char *at, size_t before, size_t after)
{
	size_t first = (size_t)(at - segment.start), rest = segment.size - first;

	before = before < first ? before : first;
	return (struct bytes){ at - before, before + (after < rest ? after : rest) };
}

/* memchr is much quicker than memmem, given the place of a rare byte. */
static bool search(const struct image *image, ElfW(Word) flags, struct bytes wanted, size_t rare,
		   place_test *test)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		const ElfW(Phdr) *each = &image->segments[i];
		struct bytes segment = { (const char *)(image->base + each->p_vaddr),
					 each->p_filesz };
		const char *last = segment.start + segment.size - wanted.size;

		if (each->p_type != PT_LOAD || (each->p_flags & flags) != flags)
			continue;
		for (const char *at = segment.start + 1; at <= last; at++) {
			at = memchr(at + rare, wanted.start[rare], (size_t)(last - at) + 1);
			if (!at)
				break;
			at -= rare;
			if (!memcmp(at, wanted.start, wanted.size) && test(segment, at))
				return true;
		}
	}
	return false;
}

static bool is_call(struct bytes segment, const char *at)
{
	return holds(BYTES(LOADS), (struct bytes){ at - 1, 1 }) &&
	       holds(around(segment, at, NEARBY_BYTES, NEARBY_BYTES), BYTES(TRAP));
}

static bool is_call_to_set(struct bytes segment, const char *at)
{
	return is_call(segment, at) &&
	       holds(around(segment, at, NEARBY_BYTES, NEARBY_BYTES), BYTES(SET_SECCOMP));
}

bool image_calls_seccomp(const struct image *image)
{
	return search(image, PF_R | PF_X, BYTES(SECCOMP), 0, is_call) ||
	       search(image, PF_R | PF_X, BYTES(PRCTL), 0, is_call_to_set);
}

static bool is_statement(struct bytes segment, const char *at)
{
	static const char store = X86_STORE_CONSTANT;

	return holds(around(segment, at, 4, 0), BYTES(RETURN "\0\0")) ||
	       (holds(around(segment, at, 7, 0), (struct bytes){ &store, 1 }) &&
		holds(around(segment, at, STATEMENT_BYTES, 0), BYTES(RETURN)));
}

bool image_holds_filter(const struct image *image)
{
	return search(image, PF_R, BYTES(ALLOW), 3, is_statement);
}
