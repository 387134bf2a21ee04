/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CALLS_FORESIGHT_H
#define XTRACE_CALLS_FORESIGHT_H

#include "calls/pairing.h"

struct foresight *foresight_open(struct source *source, const struct calls_options *options);
/* Must be asked of each shown call, in the order in which they are announced. */
void foresight_tell(struct foresight *foresight, struct open_call *open);
void foresight_close(struct foresight *foresight);

#endif
