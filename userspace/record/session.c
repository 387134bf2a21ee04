// SPDX-License-Identifier: GPL-2.0
#include "record/session.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "engine/choose.h"
#include "engine/kmod/kmod.h"
#include "record/request.h"

/* The recorder has to keep up with all the tasks that it watches, however busy they are. */
#define RECORDER_NICE (-15)

static void take_function(struct engine_sink *sink, const struct choice *function)
{
	struct session *session = container_of(sink, struct session, sink);

	describe_function(&session->describer, session->recording, function);
	if (function->dropped_at)
		dropped_tell(&session->dropped, function->symbol->id, function->dropped_at);
}

static void take_chunk(struct engine_sink *sink, const struct xtrace_chunk *chunk)
{
	struct session *session = container_of(sink, struct session, sink);

	if (session->engine->info.max_overhead)
		dropped_find(&session->dropped, chunk, session->recording->info.start_time);
	if (session->callers.wanted)
		callers_name(&session->callers, chunk, session->recording);
	session->take_chunk(session, chunk);
}

static void begin_recording(struct session *session)
{
	session->describer = (struct describer){
		.engine = session->engine,
		.options = session->options,
		.query = session->query,
		.catalog = session->catalog,
	};
	session->recording = describe_recording(&session->describer);
	session->sink = (struct engine_sink){ take_function, take_chunk };
}

void session_start(struct session *session, const struct record_options *options)
{
	const struct engine_ops *ops = engine_choose(options->engine);
	struct xtrace_note saved = {};

	session->options = options;
	session->ending = ending_new();
	for (size_t i = 0; i < options->nr_pids; i++)
		if (kill((pid_t)options->pids[i], 0) && errno == ESRCH)
			die("there is no process %u", options->pids[i]);
	if (options->command) {
		command_prepare(&session->command, options->command, session->keeps_stdout);
		ending_await(session->ending, session->command.pid);
	} else {
		for (size_t i = 0; i < options->nr_pids; i++)
			ending_await(session->ending, (pid_t)options->pids[i]);
	}

	session->catalog = request_build(&session->request, options, ops, &session->command.pid);
	session->query = options->query;
	if (session->query && query_has_stacks(session->query))
		callers_open(&session->callers);
	if (session->query && session->outlives_process)
		query_save(session->query, &saved);
	interrupt_catch();
	session->engine = ops->open(&session->request);
	if (!session->engine)
		die("interrupted before the recording began");
	if (*saved.text)
		kmod_set_note(session->engine, &saved);
	setpriority(PRIO_PROCESS, 0, RECORDER_NICE);
	ops->start(session->engine);
	if (!options->clock && session->engine->info.clock == XTRACE_CLOCK_MONO &&
	    ops->abilities & ENGINE_COUNTER)
		note("using the slower mono clock, because the kernel has no %s that it trusts",
		     arch_running()->counter);
	begin_recording(session);
}

void session_run(struct session *session)
{
	if (session->options->command)
		command_run(&session->command);
	if (!session->outlives_process)
		ending_watch(session->ending, session->engine, session->options->duration);
}

/* What has gone since, with its module, is only left undescribed. */
static void recall_query(struct session *session)
{
	struct xtrace_note saved;

	kmod_get_note(session->engine, &saved);
	if (!query_load(&session->noted_query, &saved))
		return;
	session->query = &session->noted_query;
	session->catalog = session->engine->ops->catalog();
	query_resolve(session->query, session->catalog);
	if (query_has_stacks(session->query))
		callers_open(&session->callers);
}

void session_attach(struct session *session, const struct record_options *options, uint32_t id)
{
	session->options = options;
	session->ending = ending_new();
	interrupt_catch();
	session->engine = kmod_attach(id);
	recall_query(session);
	begin_recording(session);
}

static bool is_over(const struct session *session)
{
	return session->engine->stopped || ending_is_due(session->ending);
}

bool session_wait(struct session *session, int input, uint64_t timeout)
{
	struct pollfd polled[] = { { session->engine->fd, POLLIN, 0 },
				   { ending_fd(session->ending), POLLIN, 0 },
				   { input, POLLIN, 0 } };

	if (!is_over(session))
		poll(polled, ARRAY_SIZE(polled), (int)howmany(timeout, NSEC_PER_MSEC));
	return !is_over(session);
}

void session_drain(struct session *session, bool flush)
{
	struct engine *engine = session->engine;

	session->describer.catalog_is_fresh = session->callers.are_fresh = false;
	engine->ops->drain(engine, &session->sink, flush);
	session->recording->lost = engine->lost;
	session->recording->missed = engine->missed;
	session->recording->unhooked = engine->unhooked;
	session->recording->clock_replaced = engine->info.clock_replaced;
	if (engine->stopped)
		session->recording->stop_time = engine->info.stop_time;
}

void session_stop(struct session *session)
{
	if (!session->engine->stopped)
		session->engine->ops->stop(session->engine);
	session_drain(session, true);
}

void session_end_command(struct session *session)
{
	if (!session->command.pid)
		return;
	ending_dismiss(session->ending);
	kill(session->command.pid, SIGTERM);
	command_finish(&session->command);
	session->command.pid = 0;
}

int session_close(struct session *session)
{
	bool runs_on = ending_dismiss(session->ending) && session->command.pid &&
		       session->engine->stopped && !interrupted();

	describer_finish(&session->describer);
	session->engine->ops->close(session->engine);
	recording_free(session->recording);
	request_free(&session->request);
	query_free(&session->noted_query);
	callers_close(&session->callers);
	catalog_free(session->catalog);
	ending_free(session->ending);
	dropped_free(&session->dropped);
	if (runs_on)
		note("the recording has ended; waiting for %s to end", session->command.name);
	return session->command.pid ? command_finish(&session->command) : STATUS_DONE;
}
