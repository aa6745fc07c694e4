/* SPDX-License-Identifier: MIT */
/* Attributes and atomic accesses that the whole runtime uses. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
/* On a declaration: reach the variable without the GOT, which may not be relocated yet. */
#define HIDDEN __attribute__((visibility("hidden")))

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define load(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define store(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
#define fetch_add(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_SEQ_CST)
#define exchange(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_SEQ_CST)
#define compare_swap(pointer, old, new) __sync_bool_compare_and_swap(pointer, old, new)
#define full_barrier() __atomic_thread_fence(__ATOMIC_SEQ_CST)

static inline void raise_to(uint32_t *highest, uint32_t value)
{
	for (uint32_t old; (old = load(highest)) < value;)
		compare_swap(highest, old, value);
}

#if defined(__x86_64__) || defined(__i386__)
#define MAX_PAGE_SIZE 4096
#define CALLS_PUSH_RETURN_ADDRESS true
#else
#define MAX_PAGE_SIZE 65536
#define CALLS_PUSH_RETURN_ADDRESS false
#endif

static inline void restore_errno(const int *saved)
{
	errno = *saved;
}

/* A declaration: errno gets its value back when the block ends. */
#define KEEP_ERRNO int saved_errno __attribute__((cleanup(restore_errno), unused)) = errno

/* Turns libc's -1 and errno into a negative errno. */
static inline long checked(long result)
{
	return result == -1 ? -errno : result;
}
