/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Included in every C file that xtrace-make builds, after compiler_types.h, whose
 * __has_attribute() tests the definitions below would break.
 */

/*
 * Both compilers give a no_profile_instrument_function an fentry site. Making it
 * notrace too removes that, and sleds-*.awk leave no sled where there is no site.
 * The attribute itself stays, as it stops Clang from inlining across it.
 *
 * GCC has no such rule, but does not inline between functions whose target options
 * differ. These options affect nothing in a kernel, and always_inline overrides them.
 * On 32-bit ARM it overrides none, so there GCC inlines as it likes.
 */
#ifdef __arm__
#define __xtrace_no_site __no_instrument_function__
#define __xtrace_apart
#elif !defined(__aarch64__)
#define __xtrace_no_site __no_instrument_function__
#define __xtrace_apart __target__("recip")
#elif defined(__XTRACE_SLEDS__)
/* The mark that sleds-arm64.awk looks for. */
#define __xtrace_no_site __patchable_function_entry__(1, 1)
#undef notrace
#define notrace __attribute__((__xtrace_no_site))
#else
#define __xtrace_no_site __patchable_function_entry__(0, 0)
#define __xtrace_apart __target__("tls-dialect=trad")
#endif

#ifdef __clang__
#define __xtrace_untraced __xtrace_no_site
#else
#define __xtrace_untraced __xtrace_no_site, __xtrace_apart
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
