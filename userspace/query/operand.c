// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>
#include <xtrace/record.h>

#include "arch/arch.h"
#include "base/errors.h"
#include "base/memory.h"
#include "base/nearest.h"
#include "base/parse.h"
#include "common/plan.h"
#include "query/compiler.h"

#define FAIL(compiler, ...) fail((compiler)->failure, __VA_ARGS__)
#define STEP(...) ((struct xtrace_step){ __VA_ARGS__ })

struct xtrace_step *emit(struct compiler *compiler, const char *at, struct xtrace_step step)
{
	struct xtrace_plan *plan = &compiler->plan;

	if (plan->nr_steps == XTRACE_MAX_STEPS)
		FAIL(compiler, at,
		     "a function's expressions can take %d loads, tests and other steps",
		     XTRACE_MAX_STEPS);
	plan->steps[plan->nr_steps] = step;
	return &plan->steps[plan->nr_steps++];
}

static struct ctype integer(const char *name)
{
	struct ctype type;

	ctype_named(NULL, name, &type);
	return type;
}

static const char *spelling(struct ctype type)
{
	return ctype_describe(type)->name;
}

static struct operand constant(const struct node *node, int64_t number)
{
	return (struct operand){ PLACE_CONSTANT, integer("long long"), number, .at = node->at };
}

static bool is_array(const struct operand *operand)
{
	return !operand->type.stars && btf_is_array(ctype_bare(operand->type));
}

static bool is_scalar(struct ctype type)
{
	const struct btf_type *bare = ctype_bare(type);

	return !bare || btf_is_ptr(bare) || btf_is_any_enum(bare) ||
	       (btf_is_int(bare) && bare->size <= sizeof(uint64_t));
}

bool holds_characters(const struct operand *operand)
{
	struct ctype element;

	return is_array(operand) && ctype_element(operand->type, &element) &&
	       !strcmp(spelling(element) + (strncmp(spelling(element), "const ", 6) ? 0 : 6),
		       "char");
}

/* Reads the least that holds all its bits, in a piece that is aligned if it can be. */
static void load(struct compiler *compiler, const struct operand *operand)
{
	bool in_memory = operand->place == PLACE_MEMORY, is_signed = ctype_is_signed(operand->type);
	unsigned int bits = operand->bit_size ?: 8 * ctype_size(operand->type), size = 1, shift;
	int64_t unit = in_memory ? 8 * ctype_size(operand->type) : 8 * arch_running()->word_size;

	if (in_memory && (!operand->bit_size || operand->bit_offset % unit + bits > unit))
		unit = 8;
	shift = (operand->bit_offset % unit + unit) % unit;
	while (8 * size < shift + bits)
		size *= 2;
	if (size > sizeof(uint64_t))
		FAIL(compiler, operand->at, "this lies across more than 8 bytes");
	emit(compiler, operand->at,
	     STEP(in_memory ? XTRACE_STEP_LOAD : XTRACE_STEP_ARGUMENT, size,
		  .operand = (operand->bit_offset - shift) / (in_memory ? 8 : unit)));
	if (bits < 8 * size || (is_signed && bits < 64))
		emit(compiler, operand->at,
		     STEP(XTRACE_STEP_BITS, bits, is_signed ? XTRACE_STEP_SIGNED : 0,
			  .operand = shift));
}

static void take_address(struct compiler *compiler, struct operand *operand)
{
	if (operand->place != PLACE_MEMORY || operand->bit_size)
		FAIL(compiler, operand->at, "this has no address");
	if (operand->bit_offset)
		emit(compiler, operand->at,
		     STEP(XTRACE_STEP_ADD, .operand = operand->bit_offset / 8));
	*operand = (struct operand){ PLACE_VALUE, operand->type, .at = operand->at };
	operand->type.stars++;
}

void fetch(struct compiler *compiler, struct operand *operand)
{
	if (operand->place == PLACE_TEXT)
		FAIL(compiler, operand->at,
		     "a string can only be logged, or compared with one in quotes");
	if (operand->place == PLACE_CONSTANT)
		FAIL(compiler, operand->at, "this is the same in every call");
	if (is_array(operand)) {
		ctype_element(operand->type, &operand->type);
		take_address(compiler, operand);
	}
	if (!is_scalar(operand->type))
		FAIL(compiler, operand->at,
		     "this has the type %s; name a number, a pointer or a string",
		     spelling(operand->type));
	if (operand->place != PLACE_VALUE)
		load(compiler, operand);
	*operand = (struct operand){ PLACE_VALUE, operand->type, .at = operand->at };
}

void fetch_text(struct compiler *compiler, struct operand *operand)
{
	uint32_t most = is_array(operand) ? ctype_size(operand->type) : 0;
	struct ctype element;

	if (operand->place == PLACE_TEXT)
		return;
	fetch(compiler, operand);
	if (ctype_size(operand->type) != arch_running()->word_size ||
	    (ctype_element(operand->type, &element) && ctype_size(element) > 1))
		FAIL(compiler, operand->at, "this has the type %s, which is no string",
		     spelling(operand->type));
	emit(compiler, operand->at,
	     STEP(XTRACE_STEP_STRING,
		  .operand = MIN(most ?: XTRACE_STRING_MAX, XTRACE_STRING_MAX)));
	operand->place = PLACE_TEXT;
}

/* The element that is @index beyond where @operand points or begins. */
static struct operand element_of(struct compiler *compiler, struct operand operand, int64_t index)
{
	struct ctype element;

	if (operand.place == PLACE_TEXT || !ctype_element(operand.type, &element))
		FAIL(compiler, operand.at, "this has the type %s, which is no pointer; cast it",
		     operand.place == PLACE_TEXT ? "of a string" : spelling(operand.type));
	element = ctype_complete(&compiler->scope, element);
	if (!ctype_size(element))
		FAIL(compiler, operand.at, "nothing is known of %s; cast this to another pointer",
		     spelling(element));
	if (!is_array(&operand)) {
		fetch(compiler, &operand);
		operand.place = PLACE_MEMORY;
	} else if (ctype_size(operand.type) > ctype_size(element) &&
		   (uint64_t)index >= ctype_size(operand.type) / ctype_size(element)) {
		FAIL(compiler, operand.at, "this is a %s, which has no element %jd",
		     spelling(operand.type), (intmax_t)index);
	}
	if (index < -(1 << 20) || index > 1 << 20)
		FAIL(compiler, operand.at, "an index can be %d at most", 1 << 20);
	operand.type = element;
	operand.bit_offset += 8 * index * ctype_size(element);
	return operand;
}

struct unknown_name {
	struct compiler *compiler;
	struct nearest nearest;
};

static void offer_name(void *context, const char *name)
{
	struct unknown_name *unknown = context;

	nearest_offer(&unknown->nearest, name);
	if (unknown->compiler->offer)
		unknown->compiler->offer(unknown->compiler->offer_context, name);
}

/* Either of . and -> stands for both. */
static struct operand field_of(struct compiler *compiler, struct operand operand, const char *name,
			       const char *at)
{
	struct unknown_name unknown = { compiler, { name } };
	struct member member;
	struct ctype element;

	if (operand.place == PLACE_TEXT || ctype_element(operand.type, &element))
		operand = element_of(compiler, operand, 0);
	if (is_scalar(operand.type))
		FAIL(compiler, at, "this follows a %s, which has no fields; cast that",
		     spelling(operand.type));
	if (!ctype_member(operand.type, name, &member)) {
		ctype_each_member(operand.type, offer_name, &unknown);
		FAIL(compiler, at, "%s has no field %s%s", spelling(operand.type), name,
		     nearest_suggestion(&unknown.nearest));
	}
	return (struct operand){
		operand.place,	 member.type, 0, operand.bit_offset + member.bit_offset,
		member.bit_size, at
	};
}

static struct operand argument(struct compiler *compiler, const struct parameter *parameter,
			       const struct node *node)
{
	struct operand operand = { PLACE_ARGUMENT,
				   { compiler->prototype->types, parameter->type_id,
				     parameter->by_reference },
				   .bit_offset = 8LL * arch_running()->word_size * parameter->word,
				   .at = node->at };

	if (parameter->word == WORD_NOT_CAPTURED)
		FAIL(compiler, node->at, "%s lies too far up the stack", node->text);
	return operand;
}

/* Returns N for "argN", and 0 for any other name. */
static uint64_t argument_number(const char *name)
{
	uint64_t number;

	return !strncmp(name, "arg", 3) && parse_number(name + 3, &number) ? number : 0;
}

static struct operand current_task(struct compiler *compiler, const struct node *node)
{
	struct operand operand = { PLACE_VALUE, .at = node->at };

	if (!ctype_named(&compiler->scope, "struct task_struct", &operand.type))
		FAIL(compiler, node->at,
		     "neither BTF nor debug information has a struct task_struct");
	operand.type.stars = 1;
	emit(compiler, node->at, STEP(XTRACE_STEP_CURRENT));
	return operand;
}

static NORETURN void refuse_name(struct compiler *compiler, const struct node *node)
{
	const struct prototype *prototype = compiler->prototype;
	const char *function = compiler->scope.function->names[0];
	struct unknown_name unknown = { compiler, { node->text } };
	char known[256] = "";

	offer_name(&unknown, "current");
	if (!prototype)
		FAIL(compiler, node->at,
		     "%s has no sure prototype in BTF, or in what --source gives; cast arg1 to arg%u instead",
		     function, arch_running()->argument_registers);
	for (uint32_t i = 0; i < prototype->nr_parameters; i++) {
		offer_name(&unknown, prototype->parameters[i].name);
		snprintf(known + strlen(known), sizeof(known) - strlen(known), "%s%s",
			 i ? ", " : "", prototype->parameters[i].name);
	}
	if (!strcmp(node->text, "result") || !strcmp(node->text, "duration"))
		FAIL(compiler, node->at,
		     "a call is judged at its entry, where it has no %s; give this to the verb that reads it",
		     node->text);
	FAIL(compiler, node->at, "%s(%s) has no parameter %s, and no enum has that name%s",
	     function, known, node->text, nearest_suggestion(&unknown.nearest));
}

static struct operand named(struct compiler *compiler, const struct node *node)
{
	const struct prototype *prototype = compiler->prototype;
	uint64_t number = argument_number(node->text);
	const char *name = node->text;
	int64_t value;

	if (compiler->subject && !strcmp(name, "it"))
		return argument(compiler, compiler->subject, node);
	for (uint32_t i = 0; prototype && i < prototype->nr_parameters; i++)
		if (!strcmp(prototype->parameters[i].name, name))
			return argument(compiler, &prototype->parameters[i], node);
	if (number && prototype && number <= prototype->nr_parameters)
		return argument(compiler, &prototype->parameters[number - 1], node);
	if (number && !prototype && number <= arch_running()->argument_registers)
		return (struct operand){ PLACE_ARGUMENT, integer("unsigned long"), 0,
					 8 * arch_running()->word_size * ((int64_t)number - 1),
					 .at = node->at };
	if (!strcmp(name, "current"))
		return current_task(compiler, node);
	if (!strcmp(name, "NULL") || !strcmp(name, "false") || !strcmp(name, "true"))
		return constant(node, *name == 't');
	if (*name == 'E' && errno_number(name))
		return constant(node, errno_number(name));
	if (scope_enumerator(&compiler->scope, name, &value))
		return constant(node, value);
	refuse_name(compiler, node);
}

static struct operand cast(struct compiler *compiler, const struct node *node)
{
	struct operand operand = evaluate(compiler, node->left);
	struct xtrace_step narrow = { XTRACE_STEP_BITS };
	struct ctype type;

	if (!ctype_named(&compiler->scope, node->text, &type))
		FAIL(compiler, node->at,
		     "there is no type %s in the BTF or debug information of %s", node->text,
		     compiler->scope.function->module);
	type.stars = node->number;
	if (!is_scalar(type))
		FAIL(compiler, node->at, "a cast is to a number or a pointer; add a *");
	narrow.size = 8 * ctype_size(type);
	narrow.flags = ctype_is_signed(type) ? XTRACE_STEP_SIGNED : 0;
	if (operand.place == PLACE_CONSTANT) {
		operand.number = (int64_t)step_compute(&narrow, operand.number);
	} else {
		fetch(compiler, &operand);
		if (narrow.size < 64)
			emit(compiler, node->at, narrow);
	}
	operand.type = type;
	return operand;
}

static int8_t words_to(struct compiler *compiler, const char *at, const char *type,
		       const char *field, const char *inner)
{
	struct operand operand = { PLACE_MEMORY };
	int64_t words;

	if (!ctype_named(&compiler->scope, type, &operand.type))
		FAIL(compiler, at, "path() needs %s, which is not in the BTF or debug information",
		     type);
	operand = field_of(compiler, operand, field, at);
	if (inner)
		operand = field_of(compiler, operand, inner, at);
	words = operand.bit_offset / 8 / arch_running()->word_size;
	if (words > INT8_MAX)
		FAIL(compiler, at, "%s is too large for path()", type);
	return (int8_t)words;
}

/* The struct path that @node is, points to, or has as a file. */
static struct operand path_in(struct compiler *compiler, const struct node *node)
{
	struct operand operand = evaluate(compiler, node);
	struct ctype element;

	if (ctype_element(operand.type, &element))
		operand = element_of(compiler, operand, 0);
	if (!strcmp(ctype_struct_name(operand.type), "file"))
		operand = field_of(compiler, operand, "f_path", node->at);
	if (strcmp(ctype_struct_name(operand.type), "path") != 0)
		FAIL(compiler, node->at, "path() takes a struct file or a struct path, not a %s",
		     spelling(operand.type));
	return operand;
}

static struct operand path_of(struct compiler *compiler, const struct node *node)
{
	struct operand part = field_of(compiler, path_in(compiler, node), "mnt", node->at);
	int8_t mount = words_to(compiler, node->at, "struct mount", "mnt", NULL);
	struct xtrace_step step = { XTRACE_STEP_PATH };

	fetch(compiler, &part);
	emit(compiler, node->at, STEP(XTRACE_STEP_SAVE));
	part = field_of(compiler, path_in(compiler, node), "dentry", node->at);
	fetch(compiler, &part);
	step.layout = (struct xtrace_path_layout){
		.dentry_parent = words_to(compiler, node->at, "struct dentry", "d_parent", NULL),
		.dentry_name = words_to(compiler, node->at, "struct dentry", "d_name", "name"),
		.mount_root = words_to(compiler, node->at, "struct vfsmount", "mnt_root", NULL),
		.mount_parent = words_to(compiler, node->at, "struct mount", "mnt_parent", NULL) -
				mount,
		.mount_point = words_to(compiler, node->at, "struct mount", "mnt_mountpoint",
					NULL) -
			       mount,
		.mount_start = -mount,
	};
	emit(compiler, node->at, step);
	part.place = PLACE_TEXT;
	return part;
}

static struct operand call(struct compiler *compiler, const struct node *node)
{
	bool is_short = !strcmp(node->text, "ntohs");
	struct operand operand;

	if (!strcmp(node->text, "path"))
		return path_of(compiler, node->left);
	operand = evaluate(compiler, node->left);
	if (!strcmp(node->text, "str")) {
		fetch_text(compiler, &operand);
	} else if (is_short || !strcmp(node->text, "ntohl")) {
		fetch(compiler, &operand);
		operand.type = integer(is_short ? "u16" : "u32");
		emit(compiler, node->at, STEP(XTRACE_STEP_SWAP, ctype_size(operand.type)));
	} else {
		FAIL(compiler, node->at,
		     "there is no %s(), only str(), path(), ntohs() and ntohl()", node->text);
	}
	return operand;
}

static int64_t constant_of(struct compiler *compiler, const struct node *node)
{
	struct operand operand = evaluate(compiler, node);

	if (operand.place != PLACE_CONSTANT)
		FAIL(compiler, node->at, "this must be a constant");
	return operand.number;
}

static struct operand masked(struct compiler *compiler, const struct node *node)
{
	struct operand operand = evaluate(compiler, node->left);
	int64_t mask = operand.number;

	if (operand.place == PLACE_CONSTANT)
		operand = evaluate(compiler, node->right);
	else
		mask = constant_of(compiler, node->right);
	if (operand.place == PLACE_CONSTANT)
		return constant(node, operand.number & mask);
	fetch(compiler, &operand);
	emit(compiler, node->at, STEP(XTRACE_STEP_AND, .operand = mask));
	if (ctype_describe(operand.type)->kind == TYPE_POINTER)
		operand.type = integer("unsigned long");
	return operand;
}

struct operand evaluate(struct compiler *compiler, const struct node *node)
{
	struct operand operand;

	switch (node->kind) {
	case NODE_NUMBER:
		return constant(node, (int64_t)node->number);
	case NODE_NAME:
		return named(compiler, node);
	case NODE_FIELD:
		return field_of(compiler, evaluate(compiler, node->left), node->text, node->at);
	case NODE_DEREFERENCE:
		return element_of(compiler, evaluate(compiler, node->left), 0);
	case NODE_INDEX:
		operand = evaluate(compiler, node->left);
		return element_of(compiler, operand, constant_of(compiler, node->right));
	case NODE_ADDRESS:
		operand = evaluate(compiler, node->left);
		take_address(compiler, &operand);
		return operand;
	case NODE_CAST:
		return cast(compiler, node);
	case NODE_CALL:
		return call(compiler, node);
	case NODE_MASK:
		return masked(compiler, node);
	case NODE_NEGATE:
		return constant(node, (int64_t)-(uint64_t)constant_of(compiler, node->left));
	case NODE_COMPLEMENT:
		return constant(node, ~constant_of(compiler, node->left));
	case NODE_UNION:
		return constant(node, constant_of(compiler, node->left) |
					      constant_of(compiler, node->right));
	case NODE_SHIFT:
		return constant(node, (int64_t)((uint64_t)constant_of(compiler, node->left)
						<< (constant_of(compiler, node->right) & 63)));
	case NODE_STRING:
		FAIL(compiler, node->at, "a string in quotes can only be compared with");
	default:
		FAIL(compiler, node->at, "this is a condition, and no value");
	}
}
