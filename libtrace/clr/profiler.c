/* SPDX-License-Identifier: MIT */
/* A CoreCLR profiler that names each method to the runtime, and sends its calls to the stubs. */
#include <stdbool.h>
#include <string.h>

#include "clr/names.h"
#include "hotorder.h"

#define MAX_NESTED_UNWINDS 64

void clr_enter(void);
void clr_leave(void);
void clr_tailcall(void);
__attribute__((visibility("default"))) hresult
DllGetClassObject(const struct guid *class, const struct guid *interface, void **object);

static const struct guid info_interface = {
	0xb555ed4f, 0x452a, 0x4e54, { 0x8b, 0x39, 0xb5, 0x36, 0x0b, 0xad, 0x32, 0xa0 }
};
static const struct guid known_interfaces[] = {
	{ 0, 0, 0, { 0xc0, 0, 0, 0, 0, 0, 0, 0x46 } }, /* IUnknown */
	{ 0x176fbed1,
	  0xa55c,
	  0x4796,
	  { 0x98, 0xca, 0xa9, 0xda, 0x0e, 0xf8, 0x83, 0xe7 } }, /* ICorProfilerCallback */
	{ 0x8a8cc829,
	  0xccf2,
	  0x49fe,
	  { 0xbb, 0xae, 0x0f, 0x02, 0x22, 0x28, 0x07, 0x1a } }, /* ICorProfilerCallback2 */
};

static com_method factory_methods[FACTORY_SLOTS], callback_methods[CALLBACK_SLOTS];
static struct com_object factory = { factory_methods }, callbacks = { callback_methods };
static struct com_object *info;

/* A finally block may throw and catch while its frame is being unwound. */
static __thread uintptr_t unwinding[MAX_NESTED_UNWINDS];
static __thread size_t unwinds;

static hresult succeed(void)
{
	return RESULT_OK;
}

static hresult query_interface(struct com_object *self, const struct guid *interface, void **object)
{
	*object = NULL;
	for (size_t i = 0;
	     i < (self == &factory ? 1 : sizeof(known_interfaces) / sizeof(*interface)); i++)
		if (!memcmp(interface, &known_interfaces[i], sizeof(*interface)))
			*object = self;
	return *object ? RESULT_OK : RESULT_NO_INTERFACE;
}

static hresult create_instance(void *self, void *outer, const struct guid *interface, void **object)
{
	(void)self;
	(void)outer;
	return query_interface(&callbacks, interface, object);
}

static uintptr_t map_function(uintptr_t id, int32_t *hook)
{
	clr_register_method(info, id);
	*hook = true;
	return id;
}

static hresult initialize(void *self, struct com_object *unknown)
{
	(void)self;
	if (COM_CALL(unknown, UNKNOWN_QUERY_INTERFACE,
		     (void *, const struct guid *, struct com_object **), &info_interface,
		     &info) < 0 ||
	    COM_CALL(info, INFO_SET_EVENT_MASK, (void *, uint32_t),
		     MONITOR_ENTER_LEAVE | MONITOR_EXCEPTIONS | DISABLE_INLINING |
			     DISABLE_OPTIMIZATIONS) < 0 ||
	    COM_CALL(info, INFO_SET_FUNCTION_ID_MAPPER, (void *, com_method),
		     (com_method)map_function) < 0 ||
	    COM_CALL(info, INFO_SET_HOOKS_3, (void *, com_method, com_method, com_method),
		     clr_enter, clr_leave, clr_tailcall) < 0)
		return RESULT_CANCEL_ACTIVATION;
	return RESULT_OK;
}

static hresult on_unwind_enter(void *self, uintptr_t id)
{
	(void)self;
	unwinding[unwinds++ % MAX_NESTED_UNWINDS] = id;
	return RESULT_OK;
}

/* A frame that an exception passes through never reaches its leave hook. */
static hresult on_unwind_leave(void)
{
	if (unwinds)
		FunctionLeaveNaked(unwinding[--unwinds % MAX_NESTED_UNWINDS], NULL, NULL, NULL);
	return RESULT_OK;
}

/* The frame that catches it is entered for unwinding too, but stays. */
static hresult on_catch(void)
{
	unwinds -= unwinds > 0;
	return RESULT_OK;
}

static void fill_methods(com_method *methods, size_t count)
{
	for (size_t slot = 0; slot < count; slot++)
		methods[slot] = (com_method)succeed;
	methods[UNKNOWN_QUERY_INTERFACE] = (com_method)query_interface;
}

hresult DllGetClassObject(const struct guid *class, const struct guid *interface, void **object)
{
	(void)class; /* there is only one, whatever CORECLR_PROFILER calls it */
	(void)interface;
	fill_methods(factory_methods, FACTORY_SLOTS);
	factory_methods[FACTORY_CREATE_INSTANCE] = (com_method)create_instance;
	fill_methods(callback_methods, CALLBACK_SLOTS);
	callback_methods[CALLBACK_INITIALIZE] = (com_method)initialize;
	callback_methods[CALLBACK_UNWIND_FUNCTION_ENTER] = (com_method)on_unwind_enter;
	callback_methods[CALLBACK_UNWIND_FUNCTION_LEAVE] = (com_method)on_unwind_leave;
	callback_methods[CALLBACK_CATCHER_ENTER] = (com_method)on_catch;
	*object = &factory;
	return RESULT_OK;
}
