# SPDX-License-Identifier: MIT
CFLAGS = -O2 -g -fPIC

calc: calc.o libsteps.so.1
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ -Wl,-rpath,'$$ORIGIN'

libsteps.so.1: steps.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ -o $@ -Wl,-soname,$@

HOTORDER_TARGETS = calc libsteps.so.1
HOTORDER_TRAIN = ./calc 12 square halve negate sign hex decimal
include $(or $(shell hotorder config --makefile 2>/dev/null), \
	$(info hotorder is not installed, so the functions will not be ordered))
