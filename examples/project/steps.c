/* SPDX-License-Identifier: MIT */
/* A library of which any one run needs only a part. */
#include "steps.h"

#include <string.h>

static long square(long number)
{
	return number * number;
}

static long reverse(long number)
{
	long reversed = 0;

	for (; number; number /= 10)
		reversed = reversed * 10 + number % 10;
	return reversed;
}

static long scramble(long number)
{
	unsigned long bits = (unsigned long)number;

	return (long)(MIX(bits) >> 1);
}

static long halve(long number)
{
	return number / 2;
}

static long add_digits(long number)
{
	long sum = 0;

	for (; number; number /= 10)
		sum += number % 10;
	return sum;
}

static long negate(long number)
{
	return -number;
}

static const struct {
	const char *name;
	long (*apply)(long number);
} steps[] = {
	{ "square", square }, { "reverse", reverse },	    { "scramble", scramble },
	{ "halve", halve },   { "add-digits", add_digits }, { "negate", negate },
};

int steps_apply(const char *name, long *number)
{
	for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
		if (!strcmp(name, steps[i].name)) {
			*number = steps[i].apply(*number);
			return 0;
		}
	}
	return -1;
}
