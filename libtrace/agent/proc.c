/* SPDX-License-Identifier: MIT */
#include "agent/proc.h"

#define MAX_LINE_BYTES 8192

/* Leaves *next past the character that ends the number. */
static uint64_t take_number(const char **next, uint32_t base)
{
	for (uint64_t number = 0;; ++*next) {
		char digit = **next;

		if (digit >= '0' && digit <= '9')
			number = number * base + (uint32_t)(digit - '0');
		else if (digit >= 'a' && digit <= 'f')
			number = number * base + (uint32_t)(digit - 'a' + 10);
		else
			return ++*next, number;
	}
}

/* "START-END rw-p OFFSET MAJOR:MINOR INODE    PATH" */
static struct maps_line parse(const char *text, size_t size)
{
	struct maps_line line = { .text = text, .size = size };

	line.start = (uintptr_t)take_number(&text, 16);
	line.end = (uintptr_t)take_number(&text, 16);
	text += sizeof("rw-p");
	for (int skipped = 0; skipped < 3; skipped++)
		take_number(&text, 16);
	line.inode = take_number(&text, 10);
	return line;
}

static void read_lines(const char *path, bool (*on_line)(const char *text, size_t size, void *data),
		       void *data)
{
	static char buffer[4096], text[MAX_LINE_BYTES];
	int fd = system_open(path, false);
	bool goes_on = fd >= 0;
	size_t size = 0;

	for (long got; goes_on && (got = system_read(fd, buffer, sizeof(buffer))) > 0;) {
		for (long i = 0; goes_on && i < got; i++) {
			size -= size == sizeof(text);
			text[size++] = buffer[i];
			if (buffer[i] != '\n')
				continue;
			goes_on = on_line(text, size, data);
			size = 0;
		}
	}
	system_close(fd);
}

static bool pass_mapping(const char *text, size_t size, void *data)
{
	bool (**on_line)(const struct maps_line *line) = data;
	struct maps_line line = parse(text, size);

	return (*on_line)(&line);
}

void maps_read(bool (*on_line)(const struct maps_line *line))
{
	read_lines("/proc/self/maps", pass_mapping, &on_line);
}

struct mapping_state {
	uintptr_t start, end;
	uint64_t hash;
};

/* A mapping's line is followed by lines that begin with capitals, of which VmFlags is the last. */
static bool add_state(const char *text, size_t size, void *data)
{
	struct mapping_state *state = data;
	const bool is_last = text_after(text, "VmFlags:");

	if (*text < 'A' || *text > 'Z') {
		const struct maps_line line = parse(text, size);

		state->hash = line.start == state->start && line.end == state->end;
		return line.start <= state->start;
	}
	if (state->hash && (is_last || text_after(text, "ProtectionKey:")))
		for (size_t i = 0; i < size; i++)
			state->hash = 31 * state->hash + (uint8_t)text[i];
	return !(state->hash && is_last);
}

uint64_t proc_mapping_state(uintptr_t start, size_t size)
{
	struct mapping_state state = { start, start + size, 0 };

	read_lines("/proc/self/smaps", add_state, &state);
	return state.hash;
}

int proc_open_memory(void)
{
	return system_open("/proc/self/mem", true);
}

static bool add_filters(const char *text, size_t size, void *data)
{
	const char *mode = text_after(text, "Seccomp:\t"),
		   *filters = text_after(text, "Seccomp_filters:\t");
	uint32_t *count = data;

	(void)size;
	if (*count == UINT32_MAX)
		*count = 0;
	if (mode || filters)
		*count += (uint32_t)take_number(mode ? &mode : &filters, 10);
	return !filters;
}

uint32_t proc_count_filters(void)
{
	uint32_t count = UINT32_MAX;

	read_lines("/proc/thread-self/status", add_filters, &count);
	return count;
}
