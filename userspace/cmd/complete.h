/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CMD_COMPLETE_H
#define XTRACE_CMD_COMPLETE_H

/*
 * Prints what may come next on a command line, for the shells' completions. @words are those
 * after "xtracectl", and the last is being typed. The first line is one of
 *
 *   files
 *   command N    a command begins at word N, where "xtracectl" is 0
 *   words        the candidates follow, each with a tab and its meaning if that is known
 */
void complete(int count, char **words);

#endif
