# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/arch/code-scan.c tools/arch/code-scan.h \
	tools/arch/displacement.c tools/arch/displacement.h \
	tools/arch/instruction.c tools/arch/instruction.h \
	tools/arch/registers.c tools/arch/registers.h \
	tools/arch/signal-action.c tools/arch/signal-action.h \
	tools/arch/stub.c tools/arch/stub.h tools/arch/stub-data.h tools/arch/stub-routines.S \
	tools/arch/system-call.c tools/arch/system-call.h \
	tools/arch/way-back.c tools/arch/way-back.h tools/arch/way-back-code.S
