// SPDX-License-Identifier: GPL-2.0
/* Basic mode: records of one size, each thread's in their order. */
#include "decode/xray/parse.h"

struct basic_log {
	struct xray_strands *strands;
	bool has_pid;
	size_t offset;
	/* The last function record, kept back for the arguments that may follow it. */
	struct xray_record record;
	bool holding;
};

static void release(struct basic_log *log)
{
	if (log->holding)
		xray_strands_add(log->strands, &log->record);
	log->holding = false;
}

static void read_function(struct basic_log *log, const struct xray_basic_record *raw)
{
	struct xray_record *record = &log->record;

	release(log);
	if (raw->kind > XRAY_ENTRY_ARGUMENT) {
		source_damaged(&log->strands->source,
			       "the function record at offset %zu is of the unknown kind %u",
			       log->offset, raw->kind);
		return;
	}
	record->kind = raw->kind;
	record->id = raw->id;
	record->time = raw->function.time;
	record->cpu = raw->cpu;
	record->tid = raw->function.tid;
	record->pid = log->has_pid ? raw->function.pid : 0;
	record->nr_arguments = 0;
	log->holding = true;
}

static void read_argument(struct basic_log *log, const struct xray_basic_record *raw)
{
	struct source *source = &log->strands->source;
	struct xray_record *record = &log->record;

	if (!log->holding || !xray_is_entry(record))
		source_damaged(source,
			       "the argument record at offset %zu follows no function's entry",
			       log->offset);
	else if (raw->id != record->id || raw->argument.tid != record->tid)
		source_damaged(
			source,
			"the argument record at offset %zu is for function %d in thread %u, but follows function %d in thread %u",
			log->offset, raw->id, raw->argument.tid, record->id, record->tid);
	else if (log->has_pid && raw->argument.pid != record->pid)
		source_damaged(
			source,
			"the argument record at offset %zu is for process %u, but follows an entry in process %u",
			log->offset, raw->argument.pid, record->pid);
	else
		xray_add_argument(record, raw->argument.value);
}

void xray_parse_basic(struct xray_strands *strands, FILE *file, const struct xray_header *header)
{
	struct basic_log log = { .strands = strands,
				 .has_pid = header->version >= 3,
				 .offset = sizeof(*header) };
	struct xray_basic_record raw;
	size_t size;

	for (; (size = fread(&raw, 1, sizeof(raw), file)) == sizeof(raw); log.offset += size) {
		if (raw.type == XRAY_BASIC_FUNCTION)
			read_function(&log, &raw);
		else if (raw.type == XRAY_BASIC_ARGUMENT)
			read_argument(&log, &raw);
		else
			source_damaged(&strands->source,
				       "the record at offset %zu is of the unknown type %u",
				       log.offset, raw.type);
	}
	release(&log);
	if (size || ferror(file))
		source_damaged(&strands->source, "it is cut short in the record at offset %zu",
			       log.offset);
}
