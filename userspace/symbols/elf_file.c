// SPDX-License-Identifier: GPL-2.0
#include "symbols/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "base/message.h"
#include "base/outfile.h"

static bool decompress(ZSTD_DCtx *zstd, int from, int to)
{
	char packed[1 << 16], unpacked[1 << 17];
	size_t wanted = 1;
	ssize_t length;

	while ((length = read(from, packed, sizeof(packed))) > 0) {
		for (ZSTD_inBuffer in = { packed, length, 0 }; in.pos < in.size;) {
			ZSTD_outBuffer out = { unpacked, sizeof(unpacked), 0 };

			wanted = ZSTD_decompressStream(zstd, &out, &in);
			errno = EBADMSG;
			if (ZSTD_isError(wanted) ||
			    write(to, unpacked, out.pos) != (ssize_t)out.pos)
				return false;
		}
	}
	if (!length)
		errno = EBADMSG;
	return !length && !wanted;
}

int elf_file_open(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), unpacked, error;
	ZSTD_DCtx *zstd;

	if (fd < 0 || !has_suffix(path, ".zst"))
		return fd;
	unpacked = memfd_create("elf", MFD_CLOEXEC);
	zstd = ZSTD_createDCtx();
	if (unpacked < 0 || !zstd)
		die("cannot decompress %s: %m", path);
	error = decompress(zstd, fd, unpacked) ? 0 : errno;
	ZSTD_freeDCtx(zstd);
	close(fd);
	if (!error)
		return unpacked;
	close(unpacked);
	errno = error;
	return -1;
}
