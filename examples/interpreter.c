/* SPDX-License-Identifier: MIT */
/*
 * A toy interpreter that reports its own functions, instead of the C ones that
 * run them. In a body, a letter calls a function, and '+' adds one.
 *
 *   cc interpreter.c -o interpreter $(hotorder config --cflags --libs)
 *   ./interpreter && hotorder report
 */
#include <hotorder.h>
#include <stdio.h>

static const struct function {
	const char *name, *body;
} functions[] = { { "start", "bbc" }, { "dozen", "ccc" }, { "four", "++++" }, { "unused", "+" } };

static int call(const struct function *function)
{
	hotorder_id id = (hotorder_id)function;
	int sum = 0;

	FunctionEnterNaked(id, NULL, NULL, NULL);
	for (const char *step = function->body; *step; step++)
		sum += *step == '+' ? 1 : call(&functions[*step - 'a']);
	FunctionLeaveNaked(id, NULL, NULL, &sum);
	return sum;
}

int main(void)
{
	for (size_t i = 0; i < sizeof(functions) / sizeof(*functions); i++)
		hotorder_register_function((hotorder_id)&functions[i], "toy", functions[i].name);
	hotorder_mark("loaded");
	printf("%d\n", call(&functions[0]));
	return 0;
}
