/* SPDX-License-Identifier: MIT */
#pragma once

#include "clr/com.h"

/* Registers a method with the runtime as Namespace.Class.Method, in its assembly's module. */
void clr_register_method(struct com_object *info, uintptr_t id);
