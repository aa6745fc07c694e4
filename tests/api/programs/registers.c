/* SPDX-License-Identifier: MIT */
/* Every stub keeps every register, on every path and at every stack alignment. */
#include <cpuid.h>
#include <dlfcn.h>
#include <execinfo.h>

#include "check.h"

#define REGISTERS (sizeof(void *) == 8 ? 15 : 7)
#define ROUNDS 32

struct area {
	unsigned char bytes[4096];
} __attribute__((aligned(64)));

struct area vectors_before, vectors_after, vectors_outside;
uintptr_t before[15], after[15], stack_before, stack_after, saved_stack, misalignment, stack_words;
uint32_t components;
void *stub;
void call_stub(void);

static const struct stub {
	const char *name;
	int words; /* its arguments */
	bool win64;
} stubs[] = { { "_penter" },
	      { "__fentry__" },
	      { "_pexit" },
	      { "__return__" },
	      { "FunctionEnterNaked", 4 },
	      { "FunctionLeaveNaked", 4 },
	      { "FunctionTailcallNaked", 3 },
#ifdef __x86_64__
	      { "FunctionEnterNakedWin64", 4, true },
	      { "FunctionLeaveNakedWin64", 4, true },
	      { "FunctionTailcallNakedWin64", 3, true }
#endif
};

static uintptr_t expected[4];
static int callbacks;

static void scramble(size_t from, size_t size)
{
	while (size--)
		vectors_before.bytes[from++] = (unsigned char)random();
}

/* A full x87 stack, rounding modes that are not the default, and noise in every vector. */
static void fill_vectors(void)
{
	unsigned int size, offset, unused;

	memcpy(vectors_before.bytes, "\x7f\x0f\0\0\xff", 5);
	memcpy(vectors_before.bytes + 24, "\x80\x7f", 2);
	for (size_t st = 0; st < 8; st++)
		scramble(32 + 16 * st, 10);
	scramble(160, sizeof(void *) * 32);
	for (unsigned int component = 2; component < 8; component++) {
		if (!(components >> component & 1))
			continue;
		__cpuid_count(13, component, size, offset, unused, unused);
		scramble(offset, sizeof(void *) == 8 || component == 5 ? size :
				 component == 7			       ? 0 :
									 size / 2);
	}
	memcpy(vectors_before.bytes + 512, &components, sizeof(components));
}

static void on_call(void *context, hotorder_id function, void *data, void *frame, void *values)
{
	volatile long double third = 1.0L / (callbacks++ * 0 + 3);
	uintptr_t got[4] = { function, (uintptr_t)data, (uintptr_t)frame, (uintptr_t)values };
	char aligned[16] __attribute__((aligned(16))), *volatile address = aligned;
	void *frames[32];
	int depth = backtrace(frames, 32);

	CHECK(!memcmp(got, expected, sizeof(got)));
	CHECK(third * 3 > 0.99 && (uintptr_t)address % 16 == 0);
	CHECK((uintptr_t)frames[depth - 1] - ID(call_stub) < 512 ||
	      (uintptr_t)frames[depth - 2] - ID(call_stub) < 512);
	__asm__ volatile("xrstor %0"
			 :
			 : "m"((struct area){ {[24] = 0x80, [25] = 0x1f } }), "a"(components),
			   "d"(0));
	errno = ERANGE;
}

static void on_tailcall(void *context, hotorder_id function, void *data, void *frame)
{
	on_call(context, function, data, frame, NULL);
}

static void try_stub(const struct stub *which, hotorder_id id)
{
	static const int system_v[] = { 0, 1, 2, 3 }, win64[] = { 3, 2, 4, 5 };
	const int *order = which->win64 ? win64 : system_v;

	stub = dlsym(RTLD_DEFAULT, which->name);
	stack_words = (uintptr_t)which->words;
	for (size_t i = 0; i < REGISTERS; i++)
		before[i] = (uintptr_t)((uint64_t)random() << 33 ^ (uint64_t)random());
	before[order[0]] = id;
	for (int i = 0; i < 4; i++)
		expected[i] = i < which->words ? before[order[i]] : i ? 0 : ID(call_stub);
	fill_vectors();
	errno = EDOM;
	call_stub();
	CHECK(errno == EDOM && stack_after == stack_before);
	CHECK(!memcmp(before, after, REGISTERS * sizeof(*before)));
	CHECK(!memcmp(vectors_before.bytes, vectors_after.bytes, 28));
	CHECK(!memcmp(vectors_before.bytes + 32, vectors_after.bytes + 32, 384));
	CHECK(!memcmp(vectors_before.bytes + 576, vectors_after.bytes + 576,
		      sizeof(struct area) - 576));
}

static void try_all(hotorder_id id)
{
	for (misalignment = 0; misalignment < ROUNDS; misalignment++)
		for (size_t i = 0; i < sizeof(stubs) / sizeof(*stubs); i++)
			try_stub(&stubs[i], id);
}

int main(void)
{
	unsigned int unused;

	__asm__("xgetbv" : "=a"(components), "=d"(unused) : "c"(0));
	components &= 0xe7;
	try_all(7); /* the start of the run, and an unknown ID: the slow path */
	CHECK(!hotorder_register_function(7, "harness", "known"));
	try_all(7); /* the fast path */
	CHECK(hotorder_register(CLIENT(.events = HOTORDER_EVENT_ALL, .enter = on_call,
				       .leave = on_call, .tailcall = on_tailcall)) > 0);
	try_all(7);
	CHECK(callbacks == ROUNDS * sizeof(stubs) / sizeof(*stubs));
	return 0;
}
