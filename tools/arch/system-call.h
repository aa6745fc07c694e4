/* SPDX-License-Identifier: MIT */
/* System calls by name, and where their arguments and results lie in a thread's registers. */
#pragma once

#include "arch/registers.h"

/* Those that a tracer looks out for, or has a thread make. */
enum call {
	CALL_OTHER,
	CALL_CLONE,
	CALL_CLONE3,
	CALL_CLOSE,
	CALL_EPOLL_PWAIT,
	CALL_EPOLL_PWAIT2,
	CALL_EPOLL_WAIT,
	CALL_EXECVE,
	CALL_EXECVEAT,
	CALL_EXIT_GROUP,
	CALL_FCNTL,
	CALL_GETRANDOM,
	CALL_IO_GETEVENTS,
	CALL_IO_PGETEVENTS,
	CALL_IO_URING_ENTER,
	CALL_IPC,
	CALL_MADVISE,
	CALL_MEMFD_CREATE,
	CALL_MMAP,
	CALL_MREMAP,
	CALL_MUNMAP,
	CALL_RECVFROM,
	CALL_RECVMSG,
	CALL_RESTART,
	CALL_SEMTIMEDOP,
	CALL_SENDFILE,
	CALL_SENDFILE_32,
	CALL_SENDMSG,
	CALL_SENDTO,
	CALL_SIGACTION,
	CALL_SIGPROCMASK,
	CALL_SIGTIMEDWAIT,
	CALL_SIGTIMEDWAIT_TIME32,
	CALL_SOCKETCALL,
	CALL_VFORK,
	CALL_WRITE,
	CALL_WRITEV,
	CALL_KINDS,
};

#define CALL_ARGUMENTS 6
#define RESTART_UNLESS_HANDLED 514 /* the kernel's ERESTARTNOHAND */

/* `audit_arch` is how the kernel names the convention that a call was made in. */
bool call_is_32_bit(uint32_t audit_arch);
enum call call_by_number(uint64_t number, bool is_32_bit);
uint64_t call_number(enum call call, bool is_32_bit);

/* Whether the thread has stopped in a call, or on its way out of one. The next five need that. */
bool call_is_in_progress(const struct registers *registers);
enum call call_of(const struct registers *registers);
uint64_t call_argument(const struct registers *registers, int index);
void call_set_argument(struct registers *registers, int index, uint64_t value);

/* A failure is a negative errno. */
int64_t call_result(const struct registers *registers);
void call_set_result(struct registers *registers, int64_t result);

/* Turns a transfer that i386 has made through socketcall() into the call of its own. */
void call_unwrap(struct registers *registers, int memory);

/* Does what the kernel would, on the way out of a call that is to be restarted. */
void call_rewind(struct registers *registers);

/*
 * Two instructions that we can send a process's threads to. The vDSO has both, so
 * no code of the program need be changed. Each is 0 if unknown.
 */
struct vdso_code {
	bool is_32_bit;
	uint64_t system_call, return_instruction;
};

struct vdso_code vdso_code_find(int memory, bool is_32_bit, uint64_t vdso);

/* A system call that a thread makes for us. */
struct injected_call {
	enum call call;
	uint64_t arguments[CALL_ARGUMENTS]; /* as x86-64 takes them */
};

/* Makes it the next thing that these registers do. */
void call_prepare(struct registers *registers, struct vdso_code code,
		  const struct injected_call *call);
