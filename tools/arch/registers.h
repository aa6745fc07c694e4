/* SPDX-License-Identifier: MIT */
/* The registers and stack of a thread that is stopped under ptrace: x86-64 or i386. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define RED_ZONE_BYTES 128

/* As the kernel gives them to an x86-64 tracer. Only arch/ looks inside. */
struct registers {
	uint64_t r15, r14, r13, r12, rbp, rbx, r11, r10, r9, r8, rax, rcx, rdx, rsi, rdi;
	uint64_t orig_rax, rip, cs, eflags, rsp, ss, fs_base, gs_base, ds, es, fs, gs;
};

/* Whether this build can trace the machine's programs. If not, the next three fail. */
extern const bool arch_can_trace;

bool registers_read(pid_t thread, struct registers *registers);
bool registers_write(pid_t thread, const struct registers *registers);
bool registers_jump(pid_t thread, uint64_t instruction);

bool registers_are_32_bit(const struct registers *registers);
size_t registers_word_bytes(const struct registers *registers);
uint64_t registers_instruction(const struct registers *registers);
uint64_t registers_stack(const struct registers *registers);

/* Adds, as uint64_t, the instructions that the thread's signal handlers are to return to. */
void registers_find_interrupted(const struct registers *registers, int memory, GArray *addresses);

/* Where the trap is, if the thread has just executed one. */
uint64_t registers_trap_address(const struct registers *registers);

/* An address below the thread's stack: a few words from there on are ours, and all that is lower.
 */
uint64_t registers_scratch_address(const struct registers *registers);

/* For a thread at a function's entry. `memory` is its process's. Returns 0 if it cannot be read. */
uint64_t registers_return_address(const struct registers *registers, int memory);

/* Compares the instruction, the stack and the general registers. */
bool registers_equal(const struct registers *a, const struct registers *b);
