# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/arch/registers.c tools/arch/registers.h \
	tools/arch/signal-action.c tools/arch/signal-action.h \
	tools/arch/system-call.c tools/arch/system-call.h
