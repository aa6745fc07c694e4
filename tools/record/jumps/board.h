/* SPDX-License-Identifier: MIT */
/* The recorder's side of the board; see board-format.h. */
#pragma once

#include "base/file.h"
#include "board-format.h"

/* A place for a board, which only those who are told its path can find. */
struct board_place {
	char *path;
	int lock; /* tells later recordings that it is in use */
};

bool board_place_make(struct board_place *place, GError **error);
void board_place_remove(struct board_place *place);

struct board_server {
	const char *path;
	struct board *board;
	uint32_t last_number;
	uint32_t states[BOARD_SLOTS];
	gint64 changed_us[BOARD_SLOTS];
};

/* The thread that opens it must close it. Closing removes its place. */
bool board_open(struct board_server *server, const char *path, GError **error);
void board_close(struct board_server *server);

/* Makes the next file beside the board. */
int board_create_file(struct board_server *server, mode_t mode, uint32_t *number, GError **error);
char *board_file_path(const struct board_server *server, uint32_t number);

struct board_file {
	uint32_t number; /* 0 if there is none */
	char *path;
};

/* Makes one that any process can read. */
bool board_publish(struct board_server *server, struct board_file *file, const void *bytes,
		   size_t size, GError **error);
void board_file_remove(struct board_file *file);

/* Whether a file of this size would leave plenty of room for others. */
bool board_has_room(const struct board_server *server, uint64_t size);

/* Answers the requests that are waiting. `answer` gets a copy, whose count and text are sound. */
void board_serve(struct board_server *server, void (*answer)(struct board_request *, void *data),
		 void *data);

/* Adds what agents have reported that belongs to no run. */
void board_describe(const struct board_server *server, GPtrArray *warnings);
