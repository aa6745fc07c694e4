# SPDX-License-Identifier: MIT
lib_LTLIBRARIES = libsteps.la
libsteps_la_SOURCES = steps.c steps.h
libsteps_la_LDFLAGS = -version-info 1
bin_PROGRAMS = calc
calc_LDADD = libsteps.la

EXTRA_DIST = hotorder.profile
EXTRA_calc_DEPENDENCIES = $(HOTORDER_DEPS)
EXTRA_libsteps_la_DEPENDENCIES = $(HOTORDER_DEPS)
hotorder-train: all
	$(HOTORDER_TRAIN) ./calc 12 square halve negate sign hex decimal
