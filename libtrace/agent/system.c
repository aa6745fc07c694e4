/* SPDX-License-Identifier: MIT */
#include "agent/system.h"

#ifdef __x86_64__
#define NUMBER(x86_64, i386) (x86_64)
#define OFFSET_ARGUMENTS(offset) (long)(offset), 0
#define PAGE_ARGUMENT(page) ((long)(page) << 12)
#else
#define NUMBER(x86_64, i386) (i386)
#define OFFSET_ARGUMENTS(offset) (long)(offset), (long)((offset) >> 32)
#define PAGE_ARGUMENT(page) (long)(page)
#endif

enum {
	CALL_READ = NUMBER(0, 3),
	CALL_CLOSE = NUMBER(3, 6),
	CALL_LSEEK = NUMBER(8, 19),
	CALL_MMAP = NUMBER(9, 192),
	CALL_MUNMAP = NUMBER(11, 91),
	CALL_PREAD = NUMBER(17, 180),
	CALL_PWRITE = NUMBER(18, 181),
	CALL_MREMAP = NUMBER(25, 163),
	CALL_GETPID = NUMBER(39, 20),
	CALL_FCNTL = NUMBER(72, 221),
	CALL_GETEUID = NUMBER(107, 201),
	CALL_FUTEX = NUMBER(202, 240),
	CALL_OPENAT = NUMBER(257, 295),
};

enum {
	CURRENT_DIRECTORY = -100,
	OPEN_WRITABLE = 02,
	OPEN_LARGE = 0100000,
	OPEN_CLOEXEC = 02000000
};
enum { MAP_IS_SHARED = 1, MAP_IS_PRIVATE = 2, MAP_REPLACES = 0x10, MAP_IS_ANONYMOUS = 0x20 };
enum { MAP_MUST_BE_FREE = 0x100000, FROM_END = 2, LOCK_DESCRIPTION = 37, MAX_ERRNO = 4095 };
enum { REMAP_MAY_MOVE = 1, REMAP_REPLACES = 2 };
enum { FUTEX_WAIT, FUTEX_WAKE };

/* In call.S. */
long system_call(long number, long first, long second, long third, long fourth, long fifth,
		 long sixth);

int system_open(const char *path, bool for_writing)
{
	long flags = OPEN_CLOEXEC | NUMBER(0, OPEN_LARGE) | (for_writing ? OPEN_WRITABLE : 0);

	return (int)system_call(CALL_OPENAT, CURRENT_DIRECTORY, (long)path, flags, 0, 0, 0);
}

void system_close(int fd)
{
	if (fd >= 0)
		system_call(CALL_CLOSE, fd, 0, 0, 0, 0, 0);
}

long system_read(int fd, void *buffer, size_t size)
{
	return system_call(CALL_READ, fd, (long)buffer, (long)size, 0, 0, 0);
}

long system_read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
	return system_call(CALL_PREAD, fd, (long)buffer, (long)size, OFFSET_ARGUMENTS(offset), 0);
}

long system_write_at(int fd, const void *buffer, size_t size, uint64_t offset)
{
	return system_call(CALL_PWRITE, fd, (long)buffer, (long)size, OFFSET_ARGUMENTS(offset), 0);
}

long system_file_size(int fd)
{
	return system_call(CALL_LSEEK, fd, 0, FROM_END, 0, 0, 0);
}

/* A struct flock of zeros asks for a read lock on the whole file. */
int system_lock_shared(int fd)
{
	static const uint64_t whole_file[4];

	return (int)system_call(CALL_FCNTL, fd, LOCK_DESCRIPTION, (long)whole_file, 0, 0, 0);
}

static void *map(uintptr_t address, size_t size, int access, long flags, int fd, uint32_t page)
{
	unsigned long start = (unsigned long)system_call(CALL_MMAP, (long)address, (long)size,
							 access, flags, fd, PAGE_ARGUMENT(page));

	return start < -(unsigned long)MAX_ERRNO ? (void *)start : NULL;
}

void *system_map_file(void *address, size_t size, int access, int fd, uint32_t page)
{
	return map((uintptr_t)address, size, access, MAP_IS_SHARED | (address ? MAP_REPLACES : 0),
		   fd, page);
}

void *system_map_code(uintptr_t address, size_t size, int fd, uint32_t page)
{
	return map(address, size, MAY_READ | MAY_EXECUTE,
		   MAP_IS_PRIVATE | (address ? MAP_REPLACES : 0), fd, page);
}

bool system_move(void *from, size_t size, uintptr_t to)
{
	return system_call(CALL_MREMAP, (long)from, (long)size, (long)size,
			   REMAP_MAY_MOVE | REMAP_REPLACES, (long)to, 0) == (long)to;
}

/* An emulator may take the address for a hint. */
void *system_map_free_place(uintptr_t address, size_t size, int access)
{
	void *start = map(address, size, access,
			  MAP_IS_PRIVATE | MAP_IS_ANONYMOUS | MAP_MUST_BE_FREE, -1, 0);

	if ((uintptr_t)start == address)
		return start;
	system_unmap(start, size);
	return NULL;
}

void system_unmap(const void *address, size_t size)
{
	if (address)
		system_call(CALL_MUNMAP, (long)address, (long)size, 0, 0, 0, 0);
}

int system_wait(uint32_t *word, uint32_t value, long milliseconds)
{
	const long timeout[] = { 0, milliseconds * 1000000 };

	return (int)system_call(CALL_FUTEX, (long)word, FUTEX_WAIT, (long)value, (long)timeout, 0,
				0);
}

void system_wake(uint32_t *word)
{
	system_call(CALL_FUTEX, (long)word, FUTEX_WAKE, INT32_MAX, 0, 0, 0);
}

uint32_t system_process(void)
{
	return (uint32_t)system_call(CALL_GETPID, 0, 0, 0, 0, 0, 0);
}

uint32_t system_user(void)
{
	return (uint32_t)system_call(CALL_GETEUID, 0, 0, 0, 0, 0, 0);
}

/* Without one, this instruction does nothing. Linux has none for 32-bit programs. */
bool system_has_shadow_stack(void)
{
	uintptr_t pointer = 0;

#ifdef __x86_64__
	__asm__ volatile("rdsspq %0" : "+r"(pointer));
#endif
	return pointer;
}

void *memcpy(void *to, const void *from, size_t size)
{
	void *next = to;

	__asm__ volatile("rep movsb" : "+D"(next), "+S"(from), "+c"(size) : : "memory");
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	void *next = to;

	__asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
	return to;
}

const char *text_after(const char *text, const char *prefix)
{
	while (*prefix && *text == *prefix) {
		text++;
		prefix++;
	}
	return *prefix ? NULL : text;
}
