// SPDX-License-Identifier: GPL-2.0
#include "record/flight.h"

#include <stdio.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/format.h"
#include "base/memory.h"
#include "engine/kmod/control.h"
#include "engine/kmod/kmod.h"
#include "record/session.h"

int flight_start(const struct record_options *options, enum output_format format)
{
	struct session session = { .outlives_process = true };
	const struct xtrace_info *info;

	session_start(&session, options);
	session_run(&session);
	kmod_persist(session.engine, true);
	info = &session.engine->info;
	if (format != OUTPUT_TEXT)
		summary_print(json_pack("{si ss sI}", "id", info->id, "clock",
					arch_clock_name(arch_running(), info->clock), "buffer_size",
					(json_int_t)info->buffer_size),
			      format);
	else
		note("flight recorder %u is running, with %s a CPU; 'snapshot' saves it, 'stop' ends it",
		     info->id, format_size(info->buffer_size).text);
	fflush(stdout);
	return session_close(&session);
}

/* As the module names an owner: who logged in, also behind sudo. */
static uint32_t login_uid(void)
{
	FILE *file = fopen("/proc/self/loginuid", "re");
	uint64_t uid = UINT32_MAX;
	char text[16];

	if (file && fgets(text, sizeof(text), file))
		parse_number(text, &uid);
	if (file)
		fclose(file);
	return uid == UINT32_MAX ? getuid() : uid;
}

uint32_t flight_find(uint32_t id)
{
	char list[XTRACE_MAX_RECORDINGS * 48] = "", *end = list;
	uint32_t uid = login_uid(), any = 0, own = 0;
	unsigned int count = 0, nr_own = 0;
	struct module_status status;

	control_status(&status);
	for (const struct owner *owner = status.owners; owner < status.owners + status.nr_owners;
	     owner++) {
		if (!owner->persistent)
			continue;
		if (owner->id == id)
			return id;
		end += sprintf(end, "%s%u (uid %u)", count++ ? ", " : "", owner->id, owner->uid);
		any = owner->id;
		if (owner->uid == uid && !nr_own++)
			own = owner->id;
	}
	if (!count)
		die("no flight recorder is running; 'xtracectl start' starts one");
	if (id)
		die("there is no flight recorder %u, only %s", id, list);
	if (count > 1 && nr_own != 1)
		die("%u flight recorders are running; choose with --id among %s", count, list);
	return own ?: any;
}

void flight_stop(uint32_t id)
{
	struct engine *engine = kmod_attach(id);

	/* First, so that it ends even if this process is killed while it waits. */
	kmod_persist(engine, false);
	engine->ops->stop(engine);
	engine->ops->close(engine);
}
