/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Included in every C file that xtrace-make builds, after compiler_types.h, whose
 * __has_attribute() tests the definitions below would break.
 */

/*
 * Both compilers give a no_profile_instrument_function an fentry site. Making it
 * notrace too removes that, and sleds.awk leaves no sled where there is no site.
 * The attribute itself stays, as it stops Clang from inlining across it.
 *
 * GCC has no such rule, but does not inline between functions whose target options
 * differ. "recip" only affects SSE arithmetic, and always_inline overrides it.
 */
#ifdef __clang__
#define __xtrace_untraced __no_instrument_function__
#else
#define __xtrace_untraced __no_instrument_function__, __target__("recip")
#endif

/* In this order, so that in [[gnu::...]] the scope goes to the one that removes the site. */
#define no_profile_instrument_function __xtrace_untraced, no_profile_instrument_function
#define __no_profile_instrument_function__ __xtrace_untraced, __no_profile_instrument_function__

/*
 * Clang ignores xray_log_args in silence unless xray_always_instrument is beside it.
 * In [[clang::...]] the addition has no scope, and the pragmas let it pass.
 */
#ifdef __clang__
#define xray_log_args(count) xray_log_args(count), _Pragma("clang diagnostic push") \
	_Pragma("clang diagnostic ignored \"-Wunknown-attributes\"") \
	xray_always_instrument _Pragma("clang diagnostic pop")
#endif

/* Clang's own event sled calls into compiler-rt, which the kernel does not have. */
#include <xtrace/event.h>
#define __xray_customevent(data, size) xtrace_log_event(data, size)
