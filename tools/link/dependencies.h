/* SPDX-License-Identifier: MIT */
/* Telling a build system that the output depends on the profile. */
#pragma once

#include "link/line.h"

/* After a link: adds it to the linker's --dependency-file, and to rustc's if cargo is building. */
void dependencies_add_profile(const struct linker_line *line, const char *input);

/* Whether it is a program that cargo makes only to run during the build. */
bool is_cargo_build_script(const char *output);
