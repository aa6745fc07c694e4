# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/measure/baseline.c tools/measure/baseline.h \
	tools/measure/breakdown.c tools/measure/breakdown.h \
	tools/measure/command-list.c tools/measure/command-list.h \
	tools/measure/counted-run.c tools/measure/counted-run.h \
	tools/measure/measure.c tools/measure/measure.h \
	tools/measure/page-count.c tools/measure/page-count.h \
	tools/measure/savings.c tools/measure/savings.h \
	tools/measure/timing.c tools/measure/timing.h
