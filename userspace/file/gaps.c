// SPDX-License-Identifier: GPL-2.0
#include "file/gaps.h"

#include <sys/param.h>

#include "base/format.h"
#include "base/message.h"

#define CONSEQUENCE "so calls are missing and those around them are incomplete"

static void warn_of_overflow(uint64_t count, uint64_t buffer_size)
{
	warning("lost %s event%s, " CONSEQUENCE
		": the buffers%s%s%s filled; raise -m, or select less",
		format_count((int64_t)count).text, plural(count), buffer_size ? " (" : "",
		buffer_size ? format_size(buffer_size).text : "", buffer_size ? " a CPU)" : "");
}

static const char *why_missed(const struct recording *recording)
{
	if (recording_frames(recording) == FRAMES_OF_HOOK)
		return "the kernel skips a BPF hook that interrupts another; xtrace.ko loses none of these";
	return "the module could not tell whose they were, or had no return hook for --under; larger buffers would not help";
}

void recording_warn_of_gaps(const struct recording *recording, uint64_t buffer_size)
{
	const struct arch *arch = arch_named(recording->info.arch.name);
	uint64_t missed = MIN(recording->missed, recording->lost);

	if (recording->lost > missed)
		warn_of_overflow(recording->lost - missed, buffer_size);
	if (missed)
		warning("lost %s event%s, " CONSEQUENCE ": %s", format_count((int64_t)missed).text,
			plural(missed), why_missed(recording));
	if (recording->unhooked)
		warning("%s call%s could not be given a return hook; such a call is incomplete, and meets no trigger",
			format_count((int64_t)recording->unhooked).text,
			plural(recording->unhooked));
	if (recording->clock_replaced)
		note("the %s was found unstable or reset at %s s; later times are from the monotonic clock",
		     arch ? arch->counter : "CPU's counter",
		     format_seconds(recording_time(recording, recording->clock_replaced)).text);
}
