# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/fit/arrangement.c tools/fit/arrangement.h \
	tools/fit/code-graph.c tools/fit/code-graph.h \
	tools/fit/difference.c tools/fit/difference.h \
	tools/fit/fit.c tools/fit/fit.h \
	tools/fit/fitting.c tools/fit/fitting.h \
	tools/fit/graph.c tools/fit/graph.h \
	tools/fit/guess.c tools/fit/guess.h \
	tools/fit/indivisible.c tools/fit/indivisible.h \
	tools/fit/judgement.c tools/fit/judgement.h \
	tools/fit/learning.c tools/fit/learning.h \
	tools/fit/match.c tools/fit/match.h \
	tools/fit/model.h \
	tools/fit/naming.c tools/fit/naming.h \
	tools/fit/places.c tools/fit/places.h \
	tools/fit/recorded.c tools/fit/recorded.h \
	tools/fit/splitting.c tools/fit/splitting.h \
	tools/fit/strays.c tools/fit/strays.h \
	tools/fit/trial.c tools/fit/trial.h \
	tools/fit/units.c tools/fit/units.h \
	tools/fit/walk.c tools/fit/walk.h
