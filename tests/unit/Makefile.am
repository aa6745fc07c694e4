# SPDX-License-Identifier: MIT
unit_cppflags = $(tool_cppflags) $(CMOCKA_CFLAGS)
unit_libs = $(tool_libs) $(CMOCKA_LIBS)
