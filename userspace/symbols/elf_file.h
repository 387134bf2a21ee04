/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SYMBOLS_ELF_FILE_H
#define XTRACE_SYMBOLS_ELF_FILE_H

/* open(), for elfutils. That undoes gzip and xz itself, but not every build of it zstd. */
int elf_file_open(const char *path);

#endif
