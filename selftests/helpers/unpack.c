// SPDX-License-Identifier: GPL-2.0
/* unpack FILE: prints a recording's parts before compression, as selftests/fuzz/recording.c takes them. */
#include "base/message.h"
#include "decode/input.h"
#include "file/metadata.h"

int main(int argc, char **argv)
{
	struct source *source = argc == 2 ? input_open(argv[1], NULL) : NULL;
	struct type_index *types = NULL;

	if (!source)
		die("usage: unpack FILE");
	metadata_print_recording(stdout, source->recording, true);
	for (uint32_t id = 0; id < source->recording->nr_ids; id++)
		if (source->recording->functions[id])
			metadata_print_function(stdout, "function",
						source->recording->functions[id], &types);
	type_index_free(types);
	putchar('\0');
	for (unsigned int strand = 0; strand < source->nr_strands; strand++) {
		void *cursor = source->ops->open_strand(source, strand);
		const struct xtrace_chunk *chunk;

		while ((chunk = source->ops->next_chunk(source, cursor)))
			fwrite(chunk, chunk->size, 1, stdout);
		source->ops->close_strand(source, cursor);
	}
	source->ops->close(source);
	return 0;
}
