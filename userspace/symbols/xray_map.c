// SPDX-License-Identifier: GPL-2.0
#include "symbols/xray_map.h"

#include <string.h>

#include "base/memory.h"

#define SLED_WORDS (sizeof(struct xray_sled) / sizeof(uint64_t))

/* compiler-rt numbers the functions in the same way: by runs of sleds. */
static void add_sled(struct xray_map *map, struct xray_sled *sled, uint64_t place)
{
	if (sled->version >= XRAY_MAP_VERSION || map->binary->relocatable) {
		sled->address += place;
		sled->function += place + map->binary->word_size;
	}
	sled->address = binary_address(map->binary, sled->address);
	sled->function = binary_address(map->binary, sled->function);
	if (!map->nr_functions || map->functions[map->nr_functions - 1].address != sled->function)
		*ARRAY_APPEND(map->functions, map->nr_functions) = (struct xray_function){
			.address = sled->function,
			.symbol = binary_function_at(map->binary, sled->function),
			.sleds = sled,
		};
	map->functions[map->nr_functions - 1].nr_sleds++;
}

struct xray_map *xray_map_open(const char *path)
{
	struct binary *binary = binary_open(path);
	struct binary_range range;
	struct xray_map *map;
	size_t words;

	if (!binary)
		return NULL;
	map = xcalloc(1, sizeof(*map));
	map->binary = binary;
	if (!binary_section(binary, XRAY_MAP_SECTION, &range) || range.start == range.end)
		return map;

	map->sleds = (struct xray_sled *)binary_table(binary, &range, &words);
	if (!map->sleds || words % SLED_WORDS) {
		complain("%s: its " XRAY_MAP_SECTION " section is damaged, or has been stripped",
			 path);
		xray_map_close(map);
		return NULL;
	}
	for (size_t i = 0; i < words / SLED_WORDS; i++)
		add_sled(map, &map->sleds[i], range.start + i * SLED_WORDS * binary->word_size);
	return map;
}

void xray_map_close(struct xray_map *map)
{
	if (!map)
		return;
	binary_close(map->binary);
	free(map->functions);
	free(map->sleds);
	free(map);
}

const struct xray_function *xray_map_function(const struct xray_map *map, int32_t id)
{
	return id > 0 && (size_t)id <= map->nr_functions ? &map->functions[id - 1] : NULL;
}

/* Where the jump behind a tail sled leads, or 0 if the file does not say. */
static uint64_t jump_target(const struct binary *binary, const struct xray_sled *sled)
{
	const struct arch *arch = binary->arch;
	const uint8_t *code;
	uint64_t jump;

	if (!arch || binary->relocatable)
		return 0;
	jump = sled->address + arch->xray_sled_size;
	code = binary_bytes(binary, jump, arch->max_jump_size);
	return code ? arch->jump_target(code, jump) : 0;
}

bool xray_map_may_jump(const struct xray_map *map, const struct xray_function *from,
		       const struct xray_function *to)
{
	for (size_t i = 0; i < from->nr_sleds; i++) {
		uint64_t target;

		if (from->sleds[i].kind != XRAY_TAIL)
			continue;
		target = jump_target(map->binary, &from->sleds[i]);
		if (!target || target == to->address)
			return true;
	}
	return false;
}
