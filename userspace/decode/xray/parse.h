/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parsers of XRay's logs. Each hands what is whole to @strands, and tells its source
 * of the first damage.
 */
#ifndef XTRACE_DECODE_XRAY_PARSE_H
#define XTRACE_DECODE_XRAY_PARSE_H

#include "decode/xray/format.h"
#include "decode/xray/strands.h"

/* @file stands just past @header. */
void xray_parse_basic(struct xray_strands *strands, FILE *file, const struct xray_header *header);
void xray_parse_flight(struct xray_strands *strands, FILE *file, const struct xray_header *header);

bool xray_yaml_recognises(int fd);
void xray_parse_yaml(struct xray_strands *strands, int fd);

#endif
