/* SPDX-License-Identifier: MIT */
#include "api/sort.h"

static bool precedes(uintptr_t a, uintptr_t b, uintptr_t (*key)(uintptr_t word))
{
	return key && key(a) != key(b) ? key(a) < key(b) : a < b;
}

static void sift_down(uintptr_t *heap, size_t at, size_t count, uintptr_t (*key)(uintptr_t word))
{
	uintptr_t word = heap[at];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		if (child + 1 < count && precedes(heap[child], heap[child + 1], key))
			child++;
		if (!precedes(word, heap[child], key))
			break;
		heap[at] = heap[child];
	}
	heap[at] = word;
}

void sort_words(uintptr_t *words, size_t count, uintptr_t (*key)(uintptr_t word))
{
	for (size_t at = count / 2; at--;)
		sift_down(words, at, count, key);
	while (count > 1) {
		uintptr_t greatest = words[0];

		words[0] = words[--count];
		words[count] = greatest;
		sift_down(words, 0, count, key);
	}
}
