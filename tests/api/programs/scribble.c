/* SPDX-License-Identifier: MIT */
/* scribble SEED: forks write nonsense all over the files that they share with it, as it runs on. */
#include <hotorder.h>
#include <stdbool.h>

#include "../../hazards/common.h"

#define ROUNDS 6
#define THREADS 3

MANY_CALLERS(many)

static unsigned int seed;

/* Small numbers pass more checks than large ones, and copies look most like the real thing. */
UNTRACED static void spoil(uint32_t *words, size_t count)
{
	size_t reach = count < 1u << 18 ? count : 1u << 18;

	for (int left = 1 << rand_r(&seed) % 15; left; left--) {
		uint32_t number = (uint32_t)rand_r(&seed) * 2 + 1;
		size_t at = (size_t)rand_r(&seed) % reach >> rand_r(&seed) % 12;

		words[at] =
			rand_r(&seed) % 4 ? number >> rand_r(&seed) % 32 : words[number % reach];
	}
	if (rand_r(&seed) % 8 == 0)
		for (size_t i = 0, same = words[(size_t)rand_r(&seed) % reach]; i < reach; i++)
			words[i] = (uint32_t)same;
}

UNTRACED static void spoil_all(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4400], *end;

	while (fgets(line, sizeof(line), maps)) {
		uintptr_t start = strtoul(line, &end, 16);

		if ((strstr(line, ".record") || strstr(line, ".stream")) && rand_r(&seed) % 2)
			spoil((uint32_t *)start, (strtoul(end + 1, NULL, 16) - start) / 4);
	}
	_exit(0);
}

static void *work(void *unused)
{
	CALL(2, many);
	return unused;
}

/* Names must be our own, and IDs must lead to memory. */
UNTRACED static bool api_is_sound(void)
{
	struct hotorder_enumerator *functions;
	const char *symbol, *module;
	hotorder_id id;
	size_t fetched;

	if (!hotorder_function_name((hotorder_id)leaf, &symbol, &module) &&
	    (strcmp(symbol, "leaf") != 0 || strcmp(module, "scribble") != 0))
		return false;
	if (!hotorder_function_name(1, &symbol, &module) && strcmp(symbol, "by_name") != 0)
		return false;
	hotorder_mark("round");
	hotorder_function_counts((hotorder_id)leaf, NULL, NULL);
	if (hotorder_enumerate(HOTORDER_FUNCTIONS, &functions))
		return true;
	while (hotorder_enumerator_next(functions, 1, &id, &fetched) >= 0 && fetched)
		if (id != 1)
			(void)*(volatile const char *)id;
	hotorder_enumerator_unref(functions);
	return true;
}

int main(int argc, char **argv)
{
	seed = argc > 1 ? (unsigned int)atoi(argv[1]) : 0;
	hotorder_register_function(1, "script", "by_name");
	for (int round = 0; round < ROUNDS; round++) {
		rand_r(&seed);
		if (!fork())
			spoil_all();
		if (seed % 2)
			wait(NULL);
		run_threads(THREADS, work);
		work(NULL);
		if (!api_is_sound())
			return 3;
	}
	while (wait(NULL) > 0)
		;
	return puts("done") < 0;
}
