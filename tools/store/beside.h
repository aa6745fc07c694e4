/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * Moves into a data directory, which it makes if need be, the raw records that lie
 * beside it because their processes' seccomp filters might have forbidden mkdir.
 */
void beside_adopt_records(const char *path);
