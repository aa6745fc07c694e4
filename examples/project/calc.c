/* SPDX-License-Identifier: MIT */
/* Applies steps to a number and prints it: `calc 12 square halve decimal` gives 72. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "steps.h"

static void print_decimal(long number)
{
	printf("%ld\n", number);
}

static void print_octal(long number)
{
	printf("%#lo\n", (unsigned long)number);
}

static void print_checksum(long number)
{
	unsigned long bits = (unsigned long)number;

	printf("%02lx\n", MIX(bits) % 251);
}

static void print_hex(long number)
{
	printf("%#lx\n", (unsigned long)number);
}

static void print_time(long number)
{
	printf("%ld:%02ld:%02ld\n", number / 3600, number / 60 % 60, number % 60);
}

static void print_sign(long number)
{
	puts(number < 0 ? "-" : "+");
}

static const struct {
	const char *name;
	void (*print)(long number);
} forms[] = {
	{ "decimal", print_decimal }, { "octal", print_octal }, { "checksum", print_checksum },
	{ "hex", print_hex },	      { "time", print_time },	{ "sign", print_sign },
};

static int run(const char *word, long *number)
{
	for (size_t i = 0; i < sizeof(forms) / sizeof(*forms); i++) {
		if (!strcmp(word, forms[i].name)) {
			forms[i].print(*number);
			return 0;
		}
	}
	return steps_apply(word, number);
}

int main(int argc, char **argv)
{
	long number = argc > 1 ? strtol(argv[1], NULL, 0) : 0;

	for (int i = 2; i < argc; i++) {
		if (run(argv[i], &number)) {
			fprintf(stderr, "calc: there is no step or form \"%s\"\n", argv[i]);
			return 1;
		}
	}
	return 0;
}
