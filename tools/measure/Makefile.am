# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/measure/counted-run.c tools/measure/counted-run.h \
	tools/measure/measure.c tools/measure/measure.h \
	tools/measure/page-count.c tools/measure/page-count.h \
	tools/measure/timing.c tools/measure/timing.h
