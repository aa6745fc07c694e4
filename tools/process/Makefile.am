# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/process/child.c tools/process/child.h \
	tools/process/hold.c tools/process/hold.h \
	tools/process/injection.c tools/process/injection.h \
	tools/process/process-info.c tools/process/process-info.h \
	tools/process/refusal.c tools/process/refusal.h \
	tools/process/remainder.c tools/process/remainder.h \
	tools/process/residency.c tools/process/residency.h \
	tools/process/resumption.c tools/process/resumption.h \
	tools/process/seize.c tools/process/seize.h \
	tools/process/trace-loop.c tools/process/trace-loop.h \
	tools/process/tracee.c tools/process/tracee.h
