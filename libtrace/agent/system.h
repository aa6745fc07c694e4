/* SPDX-License-Identifier: MIT */
/*
 * All that the agent needs of the system. It runs before libc is ready, and its
 * 32-bit build must need no 32-bit headers or libraries, so it has none of those.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

#define load(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define store(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
#define fetch_add(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_SEQ_CST)
#define compare_swap(pointer, old, new) __sync_bool_compare_and_swap(pointer, old, new)

enum { ERROR_IO = 5, ERROR_NO_MEMORY = 12, ERROR_INVALID = 22, ERROR_TIMED_OUT = 110 };
enum { MAY_READ = 1, MAY_WRITE = 2, MAY_EXECUTE = 4 };

/* Those that return a number give a negative errno on failure, and the mappings give NULL. */
int system_open(const char *path, bool for_writing);
void system_close(int fd);
long system_read(int fd, void *buffer, size_t size);
long system_read_at(int fd, void *buffer, size_t size, uint64_t offset);
long system_write_at(int fd, const void *buffer, size_t size, uint64_t offset);
long system_file_size(int fd);

/* The lock lasts as long as any process has a mapping that was made through this descriptor. */
int system_lock_shared(int fd);

/* With an address, it replaces what is there. */
void *system_map_file(void *address, size_t size, int access, int fd, uint32_t page);

/* Likewise, as private code. If it fails, what was there is left as it was. */
void *system_map_code(uintptr_t address, size_t size, int fd, uint32_t page);

/* Replaces what is there, in one step as other threads see it. */
bool system_move(void *from, size_t size, uintptr_t to);

/* Private memory, at this very address if that is free. */
void *system_map_free_place(uintptr_t address, size_t size, int access);
void system_unmap(const void *address, size_t size);

int system_wait(uint32_t *word, uint32_t value, long milliseconds);
void system_wake(uint32_t *word);
uint32_t system_process(void);
uint32_t system_user(void);
bool system_has_shadow_stack(void);

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

/* What follows the prefix, or NULL if the text does not start with it. */
const char *text_after(const char *text, const char *prefix);
