# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/fit/fit.c tools/fit/fit.h \
	tools/fit/fitting.c tools/fit/fitting.h \
	tools/fit/graph.c tools/fit/graph.h \
	tools/fit/guess.c \
	tools/fit/link-check.c tools/fit/link-check.h \
	tools/fit/splitting.c tools/fit/splitting.h \
	tools/fit/subjects.c tools/fit/subjects.h \
	tools/fit/units.c tools/fit/units.h \
	tools/fit/walk.c tools/fit/walk.h
