// SPDX-License-Identifier: GPL-2.0
/*
 * xtrace.data, through to every reading verb. A fuzzer gets little past zstd, so an input
 * that begins with "{" is taken as the parts of a recording before compression: lines of
 * metadata, a zero byte, and then chunks.
 */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xtrace/netlink.h>

#include "base/text.h"
#include "base/memory.h"
#include "export/export.h"
#include "export/xray.h"
#include "file/builder.h"
#include "file/metadata.h"
#include "file/reader.h"
#include "file/writer.h"
#include "view/diff/diff.h"
#include "view/errors/errors.h"
#include "view/explain/explain.h"
#include "view/replay/replay.h"
#include "view/report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_from_parts(int fd, const char *data, size_t size)
{
	struct metadata_parser parser = { recording_new(
		&(struct recording_info){ .clock_hz = 1000 }) };
	size_t at = strnlen(data, size);
	union chunk_buffer buffer;
	struct writer *writer;

	metadata_parse(&parser, data, at++);
	metadata_parser_free(&parser);
	writer = writer_open(fd, parser.recording);
	while (at + sizeof(buffer.chunk) <= size) {
		size_t room = MIN(size - at, sizeof(buffer));

		memcpy(&buffer, data + at, room);
		buffer.chunk.size = MIN(buffer.chunk.size, room) & -XTRACE_SLOT_SIZE;
		if (writer_add_chunk(writer, &buffer.chunk))
			break;
		at += buffer.chunk.size;
	}
	writer_close(writer);
	recording_free(parser.recording);
}

static void explain(struct source *source, const struct calls_options *options, size_t variety)
{
	static bool functions[XTRACE_MAX_FUNCTIONS] = { [1] = true, [2] = true };
	const struct explain_question question = { source, options, "f", functions };
	struct explanation explanation;

	if (explain_gather(&explanation, &question)) {
		explain_rank(&explanation);
		if (variety % 2)
			explain_print(&explanation);
		else
			json_print(explain_json(&explanation));
	}
	explain_clear(&explanation);
}

static void compare(struct source *source, const struct calls_options *options, size_t variety)
{
	struct diff diff;

	diff_read(&diff, (struct source *[]){ source, source },
		  (const struct calls_options *[]){ options, &(struct calls_options){} });
	diff_print(&diff, variety % 3, true);
	diff_clear(&diff);
}

static void show(struct source *source, size_t variety)
{
	static void (*const exports[])(const struct export_job *) = {
		export_chrome, export_dot,	 export_folded,	  export_html,
		export_pprof,  export_xray_yaml, export_perfetto,
	};
	const struct calls_options options = {
		.compensate = variety & 1,
		.split_tail_calls = variety & 2,
		.min_time = variety & 4 ? 50 : 0,
		.from = variety % 5 ? 0 :
			variety % 3 ? 100 :
				      UINT64_MAX / 2,
		.to = variety % 7 || variety % 15 == 0 ? 0 : 1000,
	};
	struct report report = {
		source, &options, variety % 3, true, .sort = FIGURE_P99, SIZE_MAX
	};
	struct replay replay = { source, &options, variety % 3, true, true };
	struct export_job job = { source, &options, NULL, stdout, NR_STATES, 5 };

	/* Whichever comes first meets the functions that only the blocks name. */
	if (variety % 11 < ARRAY_SIZE(exports))
		exports[variety % 11](&job);
	else if (variety % 11 < 8)
		compare(source, &options, variety);
	else if (variety % 11 < 10)
		explain(source, &options, variety);
	else
		errors_show(
			&(struct errors_job){ source, &options, variety % 3, true, variety & 1 });
	report_functions(&report);
	report_tree(&report);
	if (replay.format == OUTPUT_TEXT)
		replay_text(&replay);
	else
		replay_data(&replay);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("recording", 0);
	struct source *source;

	if (size && data[0] == '{')
		write_from_parts(fd, (const char *)data, size);
	else if (write(fd, data, size) != (ssize_t)size)
		abort();
	setenv("XTRACE_THREADS", size % 13 ? "1" : "3", 1);
	source = reader_open(fd, "recording");
	if (source) {
		show(source, size);
		source->ops->close(source);
	}
	return 0;
}
