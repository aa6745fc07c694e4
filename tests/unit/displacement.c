/* SPDX-License-Identifier: MIT */
/*
 * Generated functions run plainly and through a stub, from the same registers and flags,
 * and must leave the same registers, flags, red zone and memory.
 */
#include "unit.h"

#include <string.h>
#include <sys/mman.h>

#include "arch/stub.h"

#define SEED 14
#define CASES 4000
#define ARITHMETIC_FLAGS 0x8d5
#define RED_ZONE_WORDS 15 /* that the functions use */

/* The module is two pages: the function and a callee, and then a variable. */
enum { FUNCTION = 64, CALLEE = 2048, VARIABLE = PLAN_PAGE, REGION = 2 * PLAN_PAGE, ALL = 1 << 20 };

struct machine {
	uint64_t rax, rcx, rdx, rsi, rdi, r8, r11, flags;
	uint64_t red_zone[RED_ZONE_WORDS], variable;
};

static uint8_t *memory;

#ifdef __x86_64__
/* Enters the function by a jump, with the red zone filled, and looks at that again when it returns.
 */
void run_function(struct machine *machine, const void *function);
__asm__(".macro each_word code:vararg; .set word, 0; .rept 15; \\code; .set word, word + 8; .endr; .endm\n"
	".macro fill; mov 64+word(%rbx), %rax; mov %rax, -128+word(%rsp); .endm\n"
	".macro save; mov -136+word(%rsp), %rax; mov %rax, 64+word(%rbx); .endm\n"
	".pushsection .text; run_function: push %rbx; push %rbp; mov %rdi, %rbx; mov %rsi, %rbp\n"
	"call 1f\n"
	"mov %rax, (%rbx); mov %rcx, 8(%rbx); mov %rdx, 16(%rbx); mov %rsi, 24(%rbx)\n"
	"mov %rdi, 32(%rbx); mov %r8, 40(%rbx); mov %r11, 48(%rbx); pushf; pop 56(%rbx)\n"
	"each_word save; pop %rbp; pop %rbx; ret\n"
	"1: push 56(%rbx); popf; each_word fill\n"
	"mov (%rbx), %rax; mov 8(%rbx), %rcx; mov 16(%rbx), %rdx; mov 24(%rbx), %rsi\n"
	"mov 32(%rbx), %rdi; mov 40(%rbx), %r8; mov 48(%rbx), %r11; jmp *%rbp; .popsection");
#else
static void run_function(G_GNUC_UNUSED struct machine *machine, G_GNUC_UNUSED const void *function)
{
	skip();
}
#endif

enum operand {
	NO_OPERAND,
	TO_VARIABLE,
	TO_CALLEE,
	TO_POINTER,
	SHORT_TO_END,
	LONG_TO_END,
	SHORT_TO_START
};

#define PIECE(text, operand, after)                    \
	{                                              \
		text, sizeof(text) - 1, operand, after \
	}

static const struct piece {
	const char *bytes;
	size_t size;
	enum operand operand;
	size_t bytes_after; /* the operand */
} pieces[] = {
	PIECE("\x90", NO_OPERAND, 0),
	PIECE("\xf5", NO_OPERAND, 0), /* cmc */
	PIECE("\x48\x01\xc8", NO_OPERAND, 0), /* add %rcx, %rax */
	PIECE("\x48\x11\xf2", NO_OPERAND, 0), /* adc %rsi, %rdx */
	PIECE("\x39\xf7", NO_OPERAND, 0), /* cmp %esi, %edi */
	PIECE("\xff\xc6", NO_OPERAND, 0), /* inc %esi, which keeps the carry */
	PIECE("\x0f\x90\xc2", NO_OPERAND, 0), /* seto %dl */
	PIECE("\x9f", NO_OPERAND, 0), /* lahf */
	PIECE("\x4d\x0f\x4c\xd8", NO_OPERAND, 0), /* cmovl %r8, %r11 */
	PIECE("\x48\x87\x7c\x24\xc0", NO_OPERAND, 0), /* xchg %rdi, -64(%rsp) */
	PIECE("\x51\x5e", NO_OPERAND, 0), /* push %rcx; pop %rsi */
	PIECE("\x48\x8d\x15", TO_VARIABLE, 0), /* lea, into %rdx */
	PIECE("\x48\x01\x05", TO_VARIABLE, 0), /* add %rax, */
	PIECE("\x48\x83\x2d", TO_VARIABLE, 1), /* subq $1, */
	PIECE("\xe8", TO_CALLEE, 0),
	PIECE("\xff\x15", TO_POINTER, 0), /* call * */
	PIECE("\x72", SHORT_TO_END, 0), /* jb */
	PIECE("\x7f", SHORT_TO_END, 0), /* jg */
	PIECE("\xe3", SHORT_TO_END, 0), /* jrcxz */
	PIECE("\xeb", SHORT_TO_END, 0),
	PIECE("\x0f\x88", LONG_TO_END, 0), /* js */
	PIECE("\xe9", LONG_TO_END, 0),
	PIECE("\xe3\x02\xe2", SHORT_TO_START, 0), /* loop, unless %rcx is 0 */
};

static size_t size_of(const struct piece *piece)
{
	static const size_t operand_bytes[] = { 0, 4, 4, 4, 1, 4, 1 };

	return piece->size + operand_bytes[piece->operand] + piece->bytes_after;
}

/* Returns its size. */
static size_t generate(GRand *random, bool *has_loop)
{
	const struct piece *chosen[6];
	const int count = g_rand_int_range(random, 0, G_N_ELEMENTS(chosen) + 1);
	size_t start = FUNCTION + (g_rand_boolean(random) ? 4 : 0), at = start, end = start;

	memset(memory, 0xcc, CALLEE);
	memcpy(memory + FUNCTION, (const uint8_t[]){ 0xf3, 0x0f, 0x1e, 0xfa }, 4); /* endbr64 */
	for (int i = 0; i < count; end += size_of(chosen[i++]))
		chosen[i] = &pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
	for (int i = 0; i < count; at += size_of(chosen[i++])) {
		const size_t targets[] = { 0, VARIABLE, CALLEE, VARIABLE + 8, end, end, start };
		const size_t operand_bytes =
			size_of(chosen[i]) - chosen[i]->size - chosen[i]->bytes_after;
		uint32_t distance =
			(uint32_t)(targets[chosen[i]->operand] - at - size_of(chosen[i]));

		memset(memory + at, 1, size_of(chosen[i]));
		memcpy(memory + at, chosen[i]->bytes, chosen[i]->size);
		memcpy(memory + at + chosen[i]->size, &distance, operand_bytes);
		*has_loop |= chosen[i]->operand == SHORT_TO_START;
	}
	memory[end] = 0xc3;
	return end + 1 - FUNCTION;
}

/* Whether a branch leads into the jump, which the survey would find. */
static bool is_entered_inside(const struct code *code, size_t size,
			      const struct displacement *moved)
{
	struct instruction each = { .address = FUNCTION };

	while (instruction_end(&each) < FUNCTION + size &&
	       instruction_decode(code, instruction_end(&each), &each))
		if (each.is_direct && each.address >= moved->end &&
		    each.target - moved->start - 1 < JUMP_BYTES - 1)
			return true;
	return false;
}

static bool copy_out(struct installation *installation, uint64_t address, uint32_t size)
{
	memcpy((void *)(uintptr_t)address, installation->piece, size);
	return true;
}

static void install(const struct stub_writer *writer, struct plan_site site)
{
	static uint8_t piece[PLAN_PIECE_BYTES];
	const struct plan header = { .relocation_count = writer->relocations->len,
				     .data_bytes = writer->data.bytes,
				     .stub_bytes = writer->code->len };
	g_autoptr(GByteArray) plan = g_byte_array_new();
	struct installation installation = { .bias = (uintptr_t)memory,
					     .region = (uintptr_t)memory + REGION,
					     .piece = piece,
					     .write = copy_out };

	g_byte_array_append(plan, (const uint8_t *)&header, sizeof(header));
	g_byte_array_append(plan, (const uint8_t *)writer->relocations->data,
			    header.relocation_count * sizeof(uint32_t));
	g_byte_array_append(plan, writer->code->data, header.stub_bytes);
	installation.plan = (const struct plan *)plan->data;
	memset(memory + REGION, 0, (size_t)2 * PLAN_PAGE);
	installation_write_stubs(&installation);
	installation_make_patch(&installation, &site, memory + site.offset);
}

static struct machine run_from(struct machine machine)
{
	memcpy(memory + VARIABLE, &machine.variable, sizeof(machine.variable));
	run_function(&machine, memory + FUNCTION);
	memcpy(&machine.variable, memory + VARIABLE, sizeof(machine.variable));
	machine.flags &= ARITHMETIC_FLAGS;
	return machine;
}

static struct machine random_machine(GRand *random)
{
	struct machine machine;

	for (size_t i = 0; i < sizeof(machine) / sizeof(uint64_t); i++)
		((uint64_t *)&machine)[i] = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
	machine.rcx %= 4;
	machine.flags &= ARITHMETIC_FLAGS;
	return machine;
}

/* Returns whether the function could be displaced. */
static bool compare_one(GRand *random)
{
	const struct code code = { 0, PLAN_PAGE, memory, false, 0 };
	struct stub stub = { .counts_calls = g_rand_boolean(random), .has_return_address = true };
	bool has_loop = false;
	const size_t size = generate(random, &has_loop);
	const struct machine start = random_machine(random);
	struct machine plain = run_from(start);
	struct plan_site site = { 0 };
	struct stub_writer writer;

	if (!displacement_find(&code, FUNCTION, size, JUMP_BYTES, has_loop, &stub.displacement) ||
	    is_entered_inside(&code, size, &stub.displacement))
		return false;
	stub_writer_init(&writer, false, 1, stub.counts_calls);
	assert_true(stub_write(&writer, &code, &stub, &site));
	site.offset = (uint32_t)stub.displacement.start;
	install(&writer, site);
	stub_writer_clear(&writer);
	for (int round = 0; round < 2; round++) { /* with no mark, and then with one */
		struct machine displaced = run_from(start);

		/* A call spoils the red zone anyway. */
		if (stub.displacement.has_call)
			memcpy(displaced.red_zone, plain.red_zone, sizeof(plain.red_zone));
		assert_memory_equal(&displaced, &plain, sizeof(plain));
		assert_int_equal(memory[REGION + PLAN_PAGE], 1);
	}
	return true;
}

TEST(displaced_code_does_what_it_did)
{
	/* It adds its return address to %r8, so that must be the function's own. */
	static const uint8_t callee[] = { 0x4c, 0x13, 0x04, 0x24, 0xc3 };
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	const uint8_t *pointer;
	int compared = 0;

	memory = mmap(NULL, ALL, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS,
		      -1, 0);
	assert_true(memory != MAP_FAILED);
	pointer = memcpy(memory + CALLEE, callee, sizeof(callee));
	memcpy(memory + VARIABLE + 8, &pointer, sizeof(pointer));
	for (int i = 0; i < CASES; i++)
		compared += compare_one(random);
	assert_in_range(compared, CASES * 3 / 4, CASES);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(displaced_code_does_what_it_did) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
