/* SPDX-License-Identifier: MIT */
#include "agent/image.h"

#include "agent/ask.h"
#include "agent/proc.h"

/* Only the executable has one. */
static struct {
	uintptr_t address;
	size_t size; /* 0 if it is not mapped */
	uint32_t page;
} code;

/* Returns its size, or 0. */
static size_t map_file(uint32_t file, uintptr_t address)
{
	int fd = file ? ask_open(file, false) : -1;
	long size = fd < 0 ? 0 : system_file_size(fd);
	bool is_mapped = size > 0 && system_map_code(address, (size_t)size, fd, 0);

	system_close(fd);
	return is_mapped ? (size_t)size : 0;
}

bool image_map_stubs(const struct board_question *answer, uintptr_t address)
{
	return map_file(answer->stubs, address);
}

bool image_map_code(const struct board_question *answer)
{
	if (!answer->image)
		return false;
	code.address = (uintptr_t)answer->image_address;
	code.page = answer->image_page;
	code.size = map_file(answer->image, code.address);
	return code.size;
}

bool image_is_mapped(void)
{
	return code.size;
}

static bool fill(void *copy)
{
	int memory = proc_open_memory();
	long written =
		system_write_at(memory, (const void *)code.address, code.size, (uintptr_t)copy);

	system_close(memory);
	return written == (long)code.size;
}

/*
 * Other threads may be running that code, so it is replaced at once, and by the very same bytes.
 * What the program has done to the mapping, such as locking it, would be lost.
 */
bool image_leave(void)
{
	const uint64_t state = proc_mapping_state(code.address, code.size);
	int fd = state ? system_open("/proc/self/exe", false) : -1;
	void *copy = fd < 0 ? NULL : system_map_code(0, code.size, fd, code.page);
	bool has_left;

	system_close(fd);
	has_left = copy && proc_mapping_state((uintptr_t)copy, code.size) == state && fill(copy) &&
		   system_move(copy, code.size, code.address);
	if (!has_left)
		system_unmap(copy, code.size);
	code.size = 0;
	return has_left;
}
