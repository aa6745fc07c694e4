/* SPDX-License-Identifier: MIT */
/* The agent's side of the board. */
#pragma once

#include "agent/system.h"
#include "board-format.h"

/* Returns whether the path is of any use. */
bool ask_set_directory(const char *path);

/* Opens the board, a plan or a run. */
int ask_open(uint32_t number, bool for_writing);

/* Replaces the request with its answer. Fails if there is no recorder any more. */
bool ask_recorder(struct board_request *request, size_t text_bytes);

/* If the recorder lacks some of them, this tells it so, by calls that the loader has made too. */
bool ask_if_filters_are_shared(uint32_t filters);
