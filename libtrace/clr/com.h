/* SPDX-License-Identifier: MIT */
/*
 * As much of CoreCLR's profiling and metadata interfaces as the bridge uses.
 * They are COM interfaces, so a method is its slot in a table. The slots follow
 * corprof.idl and cor.h, which never renumber them.
 */
#pragma once

#include <stdint.h>
#include <uchar.h>

typedef int32_t hresult;

#define RESULT_OK 0
#define RESULT_NO_INTERFACE ((hresult)0x80004002)
#define RESULT_CANCEL_ACTIVATION ((hresult)0x80131375)

struct guid {
	uint32_t a;
	uint16_t b, c;
	uint8_t d[8];
};

typedef void (*com_method)(void);

struct com_object {
	const com_method *methods;
};

/* Calls a method, whose parameter types follow the object's in parentheses. */
#define COM_CALL(object, slot, types, ...) \
	((hresult(*) types)(object)->methods[slot])(object, ##__VA_ARGS__)

enum { UNKNOWN_QUERY_INTERFACE, UNKNOWN_ADD_REFERENCE, UNKNOWN_RELEASE };
enum { FACTORY_CREATE_INSTANCE = 3, FACTORY_SLOTS = 5 };

/* ICorProfilerCallback2 */
enum {
	CALLBACK_INITIALIZE = 3,
	CALLBACK_UNWIND_FUNCTION_ENTER = 62,
	CALLBACK_UNWIND_FUNCTION_LEAVE = 63,
	CALLBACK_CATCHER_ENTER = 66,
	CALLBACK_SLOTS = 80,
};

/* ICorProfilerInfo3 */
enum {
	INFO_SET_EVENT_MASK = 16,
	INFO_SET_FUNCTION_ID_MAPPER = 18,
	INFO_GET_TOKEN_AND_METADATA = 19,
	INFO_SET_HOOKS_3 = 61,
};

/* IMetaDataImport */
enum {
	METADATA_GET_SCOPE = 10,
	METADATA_GET_TYPE = 12,
	METADATA_GET_METHOD = 30,
	METADATA_GET_ENCLOSING_TYPE = 62,
};

enum {
	MONITOR_EXCEPTIONS = 0x40,
	MONITOR_ENTER_LEAVE = 0x1000,
	DISABLE_INLINING = 0x200000,
	DISABLE_OPTIMIZATIONS = 0x400000 /* which turn recursion into loops, past the hooks */
};
