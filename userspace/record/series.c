// SPDX-License-Identifier: GPL-2.0
#include "record/series.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "file/reader.h"

#define STAMP_DIGITS 17

struct series *series_new(const char *stem, struct series_bound bound, uint32_t nr_cpus)
{
	struct series series = { stem,
				 bound,
				 NULL,
				 nr_cpus,
				 xcalloc(nr_cpus, sizeof(uint64_t)),
				 xcalloc(nr_cpus, sizeof(uint64_t)) };

	return xmemdup(&series, sizeof(series));
}

void series_free(struct series *series)
{
	free(series->path);
	free(series->lost_before);
	free(series->lost);
	free(series);
}

static char *unused_name(const char *path)
{
	for (;;) {
		char seconds[STAMP_DIGITS], *name;
		struct timespec now;
		struct tm fields;

		clock_gettime(CLOCK_REALTIME, &now);
		strftime(seconds, sizeof(seconds), "%Y%m%d%H%M%S", gmtime_r(&now.tv_sec, &fields));
		name = xasprintf("%s.%s%03d", path, seconds, (int)(now.tv_nsec / NSEC_PER_MSEC));
		if (faccessat(AT_FDCWD, name, F_OK, AT_SYMLINK_NOFOLLOW))
			return name;
		free(name);
	}
}

const char *series_next(struct series *series)
{
	memcpy(series->lost_before, series->lost, series->nr_cpus * sizeof(*series->lost));
	free(series->path);
	return series->path = unused_name(series->stem);
}

const struct xtrace_chunk *series_rebase(struct series *series, const struct xtrace_chunk *chunk,
					 union chunk_buffer *room)
{
	if (chunk->cpu >= series->nr_cpus)
		return chunk;
	series->lost[chunk->cpu] = chunk->lost;
	memcpy(room, chunk, MIN(chunk->size, sizeof(*room)));
	room->chunk.lost -= series->lost_before[chunk->cpu];
	return &room->chunk;
}

uint64_t series_lost(const struct series *series)
{
	uint64_t lost = 0;

	for (uint32_t cpu = 0; cpu < series->nr_cpus; cpu++)
		lost += series->lost[cpu] - series->lost_before[cpu];
	return lost;
}

static bool is_stamped(const char *name, const char *stem)
{
	size_t length = strlen(stem);

	return !strncmp(name, stem, length) && name[length] == '.' &&
	       strlen(name + length + 1) == STAMP_DIGITS &&
	       strspn(name + length + 1, "0123456789") == STAMP_DIGITS;
}

/* -1 for what only has the name of a recording. */
static int64_t size_of_recording(const char *path)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;
	bool is_recording = fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode) &&
			    reader_recognises(fd);

	if (fd >= 0)
		close(fd);
	return is_recording ? status.st_size : -1;
}

static void keep_or_remove(const char *path, struct series_bound *used, struct series_bound bound)
{
	int64_t size = size_of_recording(path);

	if (size < 0)
		return;
	used->bytes += size;
	used->files++;
	if (used->bytes <= bound.bytes && (!bound.files || used->files <= bound.files))
		return;
	if (unlink(path))
		warning("cannot remove %s, to make room: %m", path);
	else
		note("removed %s, to make room", path);
}

void series_prune(const struct series *series)
{
	const char *stem = basename(series->stem), *newest = series->path;
	char *directory = xstrndup(series->stem, stem - series->stem);
	struct series_bound bound = series->bound;
	struct series_bound used = { MAX(size_of_recording(newest), 0), 1 };
	struct dirent **entries = NULL;
	int count = scandir(*directory ? directory : ".", &entries, NULL, versionsort);

	if (used.bytes > bound.bytes)
		warning("%s alone is larger than --max-size %s; a smaller -m makes smaller files",
			newest, format_size(bound.bytes).text);
	if (count < 0)
		warning("cannot list the files beside %s, to remove the oldest: %m", newest);
	while (count-- > 0) {
		char *other = xasprintf("%s%s", directory, entries[count]->d_name);

		if (is_stamped(entries[count]->d_name, stem) && strcmp(other, newest) != 0)
			keep_or_remove(other, &used, bound);
		free(other);
		free(entries[count]);
	}
	free(entries);
	free(directory);
}
