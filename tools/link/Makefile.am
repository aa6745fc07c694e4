# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/link/account.c tools/link/account.h \
	tools/link/archive.c tools/link/archive.h \
	tools/link/block-list.c \
	tools/link/compare.c tools/link/compare.h \
	tools/link/copies.c tools/link/copies.h \
	tools/link/dependencies.c tools/link/dependencies.h \
	tools/link/draft.c tools/link/draft.h \
	tools/link/driver.c tools/link/driver.h \
	tools/link/handover.c tools/link/handover.h \
	tools/link/line.c tools/link/line.h \
	tools/link/link.c tools/link/link.h \
	tools/link/linker.c tools/link/linker.h \
	tools/link/markers.c tools/link/markers.h \
	tools/link/packing.c tools/link/packing.h \
	tools/link/plan.c tools/link/plan.h \
	tools/link/script.c tools/link/script.h \
	tools/link/stand-in.c \
	tools/link/step.c tools/link/step.h
