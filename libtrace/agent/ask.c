/* SPDX-License-Identifier: MIT */
#include "agent/ask.h"

#define MAX_PATH_BYTES 4096
#define PAUSE_MS 100

static char path[MAX_PATH_BYTES];
static size_t name_at;

bool ask_set_directory(const char *directory)
{
	while (directory[name_at] && name_at + BOARD_NAME_DIGITS + 2 < sizeof(path))
		name_at++;
	memcpy(path, directory, name_at);
	path[name_at] = '/';
	return !directory[name_at++];
}

int ask_open(uint32_t number, bool for_writing)
{
	for (size_t digit = BOARD_NAME_DIGITS; digit--; number /= 16)
		path[name_at + digit] = "0123456789abcdef"[number % 16];
	return system_open(path, for_writing);
}

/*
 * Returns false once the recorder is dead or our patience has run out. Pauses are counted and not
 * timed, so that a job which is suspended together with its recorder loses nothing. One that
 * is cut short, as by a profiler's timer, counts for little.
 */
static bool pause_on(struct board *board, uint32_t *word, uint32_t old, int *waited_ms)
{
	if (!(load(&board->mutex[0]) & BOARD_OWNER_MASK) || *waited_ms >= BOARD_PATIENCE_S * 1000)
		return false;
	*waited_ms += system_wait(word, old, PAUSE_MS) == -ERROR_TIMED_OUT ? PAUSE_MS : 1;
	return true;
}

static struct board_slot *take_slot(struct board *board, uint32_t first, uint32_t *state,
				    int *waited_ms)
{
	for (uint32_t tried = 1;; tried++) {
		struct board_slot *slot = &board->slots[(first + tried) % BOARD_SLOTS];

		*state = load(&slot->state);
		if (*state % SLOT_PHASES == SLOT_FREE &&
		    compare_swap(&slot->state, *state, *state + SLOT_TAKEN))
			return slot;
		if (tried % BOARD_SLOTS || *state % SLOT_PHASES == SLOT_FREE)
			continue;
		/* A slot whose process was killed stays taken for a while, so wait for no one. */
		if (!pause_on(board, &slot->state, *state, waited_ms))
			return NULL;
	}
}

/* Each step fails if the slot was taken back meanwhile. */
static bool exchange(struct board *board, struct board_request *request, size_t text_bytes)
{
	const size_t head_bytes = offsetof(struct board_request, text);
	uint32_t state;
	int waited_ms = 0;
	struct board_slot *slot = take_slot(board, request->process, &state, &waited_ms);

	if (!slot)
		return false;
	memcpy(&slot->request, request, head_bytes + text_bytes);
	if (!compare_swap(&slot->state, state + SLOT_TAKEN, state + SLOT_ASKED))
		return false;
	fetch_add(&board->bell, 1);
	system_wake(&board->bell);
	while (load(&slot->state) == state + SLOT_ASKED)
		if (!pause_on(board, &slot->state, state + SLOT_ASKED, &waited_ms))
			return false;
	memcpy(request, &slot->request, head_bytes);
	if (!compare_swap(&slot->state, state + SLOT_ANSWERED, state + SLOT_PHASES))
		return false;
	system_wake(&slot->state);
	return true;
}

static struct board *map_board(void)
{
	int fd = ask_open(BOARD_FILE, true);
	struct board *board =
		fd < 0 ? NULL : system_map_file(NULL, sizeof(*board), MAY_READ | MAY_WRITE, fd, 0);

	system_close(fd);
	return board;
}

bool ask_recorder(struct board_request *request, size_t text_bytes)
{
	struct board *board = map_board();
	bool is_answered = board && exchange(board, request, text_bytes);

	if (board && !is_answered)
		store(&board->unanswered, true);
	system_unmap(board, sizeof(*board));
	return is_answered;
}

bool ask_if_filters_are_shared(uint32_t filters)
{
	struct board *board = map_board();
	bool are_shared = board && filters <= board->filters;

	if (are_shared)
		system_unmap(board, sizeof(*board));
	else if (board)
		store(&board->doubted, true);
	return are_shared;
}
