// SPDX-License-Identifier: GPL-2.0
/*
 * Logs for llvm-xray, in basic mode or as YAML. It stops at an exit that does not
 * match the innermost entry of its thread, so only complete calls are written.
 */
#include "export/xray.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "base/text.h"
#include "decode/xray/format.h"
#include "decode/xray/strands.h"
#include "export/xray_names.h"
#include "file/builder.h"

/* The kernel's PID_MAX_LIMIT: no task has an id from here on. */
#define FIRST_SPARE_TID (1U << 22)

struct exporter {
	FILE *out;
	void (*write)(struct exporter *exporter, const struct xray_record *record);
	int32_t *ids; /* by the recording's id; 0 until it is written */
	struct xray_names names;
	uint8_t *tids_in_use; /* a bitmap */
	uint32_t next_spare_tid;
	uint32_t highest_cpu;
	uint64_t nr_complete;
	uint64_t nr_incomplete;
	uint64_t nr_events;
};

struct identity {
	uint32_t tid;
	uint32_t pid;
};

static void write_basic(struct exporter *exporter, const struct xray_record *record)
{
	struct xray_basic_record raw = {
		.cpu = MIN(record->cpu, UINT8_MAX),
		.kind = record->kind,
		.id = record->id,
		.function = { record->time, record->tid, record->pid },
	};

	if (record->kind == XRAY_EVENT)
		return;
	fwrite(&raw, sizeof(raw), 1, exporter->out);
	for (unsigned int i = 0; i < record->nr_arguments; i++) {
		raw = (struct xray_basic_record){
			.type = XRAY_BASIC_ARGUMENT,
			.id = record->id,
			.argument = { record->tid, record->pid, record->arguments[i] },
		};
		fwrite(&raw, sizeof(raw), 1, exporter->out);
	}
}

/* YAML holds only text, so other bytes are spelled as on a terminal. */
static void write_quoted(FILE *out, const char *bytes, size_t size)
{
	putc('\'', out);
	for (size_t at = 0; at < size; at += strnlen(bytes + at, size - at) + 1) {
		char *part = xstrndup(bytes + at, size - at), *printable = text_printable(part);

		for (const char *c = printable; *c; c++) {
			if (*c == '\'')
				putc(*c, out);
			putc(*c, out);
		}
		if (at + strlen(part) < size)
			fputs("\\x00", out);
		free(printable);
		free(part);
	}
	putc('\'', out);
}

static void write_yaml(struct exporter *exporter, const struct xray_record *record)
{
	static const char *const kinds[] = { XRAY_YAML_KINDS };
	FILE *out = exporter->out;

	fputs("  - { type: 0, ", out);
	if (record->kind == XRAY_EVENT) {
		fputs("data: ", out);
		write_quoted(out, record->data, record->size);
	} else {
		fprintf(out, "func-id: %d, function: ", record->id);
		write_quoted(out, record->name, strlen(record->name));
	}
	for (unsigned int i = 0; i < record->nr_arguments; i++)
		fprintf(out, "%s%" PRIu64, i ? ", " : ", args: [ ", record->arguments[i]);
	fprintf(out, "%s, cpu: %u, thread: %u, process: %u, kind: %s, tsc: %" PRIu64 " }\n",
		record->nr_arguments ? " ]" : "", record->cpu, record->tid, record->pid,
		kinds[record->kind], record->time);
}

/*
 * llvm-xray keeps a stack for each tid, so a thread keeps its first one through an
 * exec, and those that share one (idle tasks, hidden ones) get a spare one each.
 */
static const struct identity *identify(struct exporter *exporter, struct thread *thread)
{
	struct identity identity = { thread->tid, thread->pid };

	if (thread->data)
		return thread->data;
	if (!identity.tid || identity.tid >= FIRST_SPARE_TID ||
	    isset(exporter->tids_in_use, identity.tid))
		identity.tid = exporter->next_spare_tid++;
	else
		setbit(exporter->tids_in_use, identity.tid);
	if (identity.pid == XTRACE_TID_HIDDEN)
		identity.pid = identity.tid;
	return thread->data = xmemdup(&identity, sizeof(identity));
}

static void forget_thread(void *context, struct thread *thread)
{
	const struct identity *identity = thread->data;
	struct exporter *exporter = context;

	if (identity && identity->tid < FIRST_SPARE_TID)
		clrbit(exporter->tids_in_use, identity->tid);
	free(thread->data);
}

static void write_record(struct exporter *exporter, struct thread *thread,
			 const struct recorded_function *function, struct xray_record *record)
{
	const struct identity *identity = identify(exporter, thread);

	if (function) {
		if (!exporter->ids[function->id])
			exporter->ids[function->id] = xray_names_take(&exporter->names,
								      function->name);
		record->id = exporter->ids[function->id];
		record->name = function->name;
	}
	record->tid = identity->tid;
	record->pid = identity->pid;
	exporter->highest_cpu = MAX(exporter->highest_cpu, record->cpu);
	exporter->write(exporter, record);
}

/* XRay cannot mark a word as not captured, so they end at the first such. */
static void copy_arguments(struct xray_record *record, const struct capture *capture)
{
	const struct xtrace_record *head = capture->records;
	const uint64_t *words = (const uint64_t *)(head + 1);
	unsigned int count = MIN(record_detail(head), 2 * payload_slots(head));

	for (unsigned int i = 0; i < MIN(count, XTRACE_MAX_WORDS) && head->value >> i & 1; i++)
		xray_add_argument(record, words[i]);
	if (record->nr_arguments)
		record->kind = XRAY_ENTRY_ARGUMENT;
}

static void begin_call(void *context, struct call *call)
{
	struct xray_record record = { .kind = XRAY_ENTRY, .time = call->start, .cpu = call->cpu };

	if (call->ending != CALL_COMPLETE)
		return;
	if (call->arguments)
		copy_arguments(&record, call->arguments);
	write_record(context, call->thread, call->function, &record);
}

static void end_call(void *context, struct call *call)
{
	struct xray_record record = { .kind = XRAY_EXIT,
				      .time = call->end,
				      .cpu = call->thread->cpu };
	struct exporter *exporter = context;

	if (call->ending != CALL_COMPLETE) {
		exporter->nr_incomplete += !call->continued;
		return;
	}
	write_record(exporter, call->thread, call->function, &record);
	exporter->nr_complete++;
}

static void add_mark(void *context, const struct mark *mark)
{
	struct xray_record record = { .kind = XRAY_EVENT,
				      .time = mark->time,
				      .cpu = mark->cpu,
				      .data = mark->data,
				      .size = mark->size };
	struct exporter *exporter = context;

	if (mark->kind != MARK_EVENT)
		return;
	write_record(exporter, mark->thread, NULL, &record);
	exporter->nr_events++;
}

static void write_map(const struct exporter *exporter, const char *log)
{
	char *path = xasprintf("%s.map", log);

	if (!outfile_is_special(log))
		xray_names_write(&exporter->names, path);
	else
		warning("%s is not a file, so there is no %s with the functions' names", log, path);
	free(path);
}

static void write_calls(struct exporter *exporter, const struct export_job *job)
{
	static const struct calls_ops ops = { .begin = begin_call,
					      .end = end_call,
					      .mark = add_mark,
					      .thread_end = forget_thread,
					      .foresee = true };

	exporter->out = job->out;
	exporter->ids = xcalloc(XTRACE_MAX_FUNCTIONS, sizeof(*exporter->ids));
	exporter->tids_in_use = xcalloc(FIRST_SPARE_TID / NBBY, 1);
	exporter->next_spare_tid = FIRST_SPARE_TID;
	if (job->ids_from)
		xray_names_read(&exporter->names, job->ids_from);
	calls_read(job->source, job->options, &ops, exporter);

	if (job->path)
		write_map(exporter, job->path);
	if (exporter->nr_incomplete)
		note("left out %" PRIu64 " incomplete call%s, which llvm-xray cannot take",
		     exporter->nr_incomplete, plural(exporter->nr_incomplete));
	if (!exporter->nr_complete)
		warning("there is no complete call to export, and llvm-xray refuses an empty log");
	free(exporter->tids_in_use);
	xray_names_free(&exporter->names);
	free(exporter->ids);
}

void export_xray(const struct export_job *job)
{
	static const struct xray_header header = { .version = XRAY_BASIC_VERSION,
						   .mode = XRAY_MODE_BASIC,
						   .flags = XRAY_CONSTANT_TSC | XRAY_NONSTOP_TSC,
						   .hz = NSEC_PER_SEC };
	struct exporter exporter = { .write = write_basic };

	fwrite(&header, sizeof(header), 1, job->out);
	write_calls(&exporter, job);
	if (exporter.highest_cpu > UINT8_MAX)
		warning("an XRay log cannot hold CPU %u: all from 255 on are written as 255; --to xray-yaml keeps them apart",
			exporter.highest_cpu);
	if (exporter.nr_events)
		note("left out %" PRIu64 " event%s; --to xray-yaml keeps them", exporter.nr_events,
		     plural(exporter.nr_events));
}

void export_xray_yaml(const struct export_job *job)
{
	struct exporter exporter = { .write = write_yaml };

	/* llvm-xray writes YAML of any version, but reads only version 1. */
	fputs("---\nheader:\n  version: 1\n  type: 0\n  constant-tsc: true\n  nonstop-tsc: true\n"
	      "  cycle-frequency: 1000000000\nrecords:\n",
	      job->out);
	write_calls(&exporter, job);
	fputs("...\n", job->out);
}
