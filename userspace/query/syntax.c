// SPDX-License-Identifier: GPL-2.0
/* As in C, except that & and | bind more tightly than a comparison does. */
#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "query/lexer.h"

#define LESS XTRACE_STEP_LESS
#define EQUAL XTRACE_STEP_EQUAL
#define GREATER XTRACE_STEP_GREATER

struct parser {
	struct clause *clause;
	struct failure *failure;
	struct token token;
	const char *last_word;
	unsigned int nesting;
};

static const struct binary_operator {
	const char *sign;
	int precedence;
	enum node_kind kind;
	unsigned int outcomes;
} operators[] = {
	{ "||", 1, NODE_OR },
	{ "&&", 2, NODE_AND },
	{ "==", 3, NODE_COMPARE, EQUAL },
	{ "!=", 3, NODE_COMPARE, LESS | GREATER },
	{ "<", 3, NODE_COMPARE, LESS },
	{ "<=", 3, NODE_COMPARE, LESS | EQUAL },
	{ ">", 3, NODE_COMPARE, GREATER },
	{ ">=", 3, NODE_COMPARE, GREATER | EQUAL },
	{ "~", 3, NODE_GLOB, EQUAL },
	{ "!~", 3, NODE_GLOB, LESS | GREATER },
	{ "|", 4, NODE_UNION },
	{ "&", 5, NODE_MASK },
	{ "<<", 6, NODE_SHIFT },
};

static struct token token_after(struct parser *parser, const struct token *token)
{
	return token_read(token->end, &parser->clause->arena, parser->failure);
}

static struct token take(struct parser *parser)
{
	struct token taken = parser->token;

	if (taken.kind == TOKEN_NAME)
		parser->last_word = taken.text;
	parser->token = token_after(parser, &taken);
	return taken;
}

static bool is_sign(const struct token *token, const char *sign)
{
	return token->kind == TOKEN_SIGN && !strcmp(token->text, sign);
}

static bool takes(struct parser *parser, const char *sign)
{
	return is_sign(&parser->token, sign) && take(parser).kind;
}

static void expect(struct parser *parser, const char *sign)
{
	if (!takes(parser, sign))
		fail(parser->failure, parser->token.at, "'%s' is missing", sign);
}

static void check_depth(struct parser *parser, unsigned int depth, const char *at)
{
	if (depth > CLAUSE_MAX_DEPTH)
		fail(parser->failure, at, "an expression can be %d levels deep", CLAUSE_MAX_DEPTH);
}

static const struct node *make(struct parser *parser, struct node node)
{
	node.depth = 1 + MAX(node.left ? node.left->depth : 0, node.right ? node.right->depth : 0);
	check_depth(parser, node.depth, node.at);
	return memcpy(arena_allocate(&parser->clause->arena, sizeof(node)), &node, sizeof(node));
}

static const struct node *parse_binary(struct parser *parser, int precedence);
static const struct node *parse_unary(struct parser *parser);

/* No parameter is known here, so "(x) & 4" is a mask, and "(x) *p" a cast. */
static bool begins_cast(struct parser *parser)
{
	struct token token = token_after(parser, &parser->token);
	unsigned int words = 0, stars = 0;

	for (; token.kind == TOKEN_NAME; words++)
		token = token_after(parser, &token);
	for (; is_sign(&token, "*"); stars++)
		token = token_after(parser, &token);
	if (!words || !is_sign(&token, ")"))
		return false;
	token = token_after(parser, &token);
	return words + stars > 1 || token.kind == TOKEN_NAME || token.kind == TOKEN_NUMBER ||
	       is_sign(&token, "(") || is_sign(&token, "*") || is_sign(&token, "-");
}

static const struct node *parse_cast(struct parser *parser)
{
	struct node cast = { NODE_CAST, .text = "" };

	take(parser);
	cast.at = parser->token.at;
	while (parser->token.kind == TOKEN_NAME) {
		const char *word = take(parser).text;
		char *longer = arena_allocate(&parser->clause->arena,
					      strlen(cast.text) + strlen(word) + 2);

		stpcpy(stpcpy(stpcpy(longer, cast.text), *cast.text ? " " : ""), word);
		if (strcmp(word, "const") != 0 && strcmp(word, "volatile") != 0)
			cast.text = longer;
	}
	while (takes(parser, "*"))
		cast.number++;
	expect(parser, ")");
	cast.left = parse_unary(parser);
	return make(parser, cast);
}

static const struct node *parse_primary(struct parser *parser)
{
	struct token token = take(parser);
	struct node node = { .at = token.at, .text = token.text, .number = token.number };

	if (is_sign(&token, "(")) {
		node.left = parse_binary(parser, 0);
		expect(parser, ")");
		return node.left;
	}
	if (token.kind == TOKEN_END || token.kind == TOKEN_SIGN)
		fail(parser->failure, token.at, "a name, a number or a string is missing");
	node.kind = token.kind == TOKEN_NUMBER ? NODE_NUMBER :
		    token.kind == TOKEN_STRING ? NODE_STRING :
						 NODE_NAME;
	if (node.kind == NODE_NAME && takes(parser, "(")) {
		node.kind = NODE_CALL;
		node.left = parse_binary(parser, 0);
		expect(parser, ")");
	}
	return make(parser, node);
}

static const struct node *parse_postfix(struct parser *parser)
{
	const struct node *node = parse_primary(parser);

	for (;;) {
		struct node outer = { NODE_INDEX, parser->token.at, node };

		if (takes(parser, "[")) {
			outer.right = parse_binary(parser, 0);
			expect(parser, "]");
		} else if (takes(parser, ".") || takes(parser, "->")) {
			if (parser->token.kind != TOKEN_NAME)
				fail(parser->failure, parser->token.at,
				     "a field's name is missing");
			outer = (struct node){ NODE_FIELD, parser->token.at, node };
			outer.text = take(parser).text;
		} else {
			return node;
		}
		node = make(parser, outer);
	}
}

static const struct node *parse_prefixed(struct parser *parser)
{
	static const struct {
		const char *sign;
		enum node_kind kind;
	} prefixes[] = { { "*", NODE_DEREFERENCE },
			 { "&", NODE_ADDRESS },
			 { "-", NODE_NEGATE },
			 { "~", NODE_COMPLEMENT },
			 { "!", NODE_NOT } };
	const char *at = parser->token.at;

	if (is_sign(&parser->token, "(") && begins_cast(parser))
		return parse_cast(parser);
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (takes(parser, prefixes[i].sign))
			return make(parser,
				    (struct node){ prefixes[i].kind, at, parse_unary(parser) });
	return parse_postfix(parser);
}

static const struct node *parse_unary(struct parser *parser)
{
	const struct node *node;

	check_depth(parser, ++parser->nesting, parser->token.at);
	node = parse_prefixed(parser);
	parser->nesting--;
	return node;
}

static const struct binary_operator *next_operator(const struct parser *parser)
{
	for (size_t i = 0; i < ARRAY_SIZE(operators); i++)
		if (is_sign(&parser->token, operators[i].sign))
			return &operators[i];
	return NULL;
}

/* With the operators that bind more tightly than @precedence. */
static const struct node *parse_binary(struct parser *parser, int precedence)
{
	const struct node *left = parse_unary(parser);
	const struct binary_operator *row;

	while ((row = next_operator(parser)) && row->precedence > precedence) {
		struct node node = { row->kind, take(parser).at, left, .number = row->outcomes };

		node.right = parse_binary(parser, row->precedence);
		left = make(parser, node);
	}
	return left;
}

static void parse_value(struct parser *parser)
{
	struct clause *clause = parser->clause;
	struct token after = token_after(parser, &parser->token);
	struct named_node *value = &clause->values[clause->nr_values];

	if (clause->nr_values == XTRACE_MAX_VALUES)
		fail(parser->failure, parser->token.at, "a function can have %d values",
		     XTRACE_MAX_VALUES);
	if (parser->token.kind == TOKEN_NAME && is_sign(&after, "=")) {
		value->name = take(parser).text;
		take(parser);
	}
	parser->last_word = NULL;
	value->node = parse_binary(parser, 0);
	value->name = value->name ?: parser->last_word;
	if (!value->name)
		fail(parser->failure, value->node->at, "this value is the same in every call");
	clause->nr_values++;
}

size_t clause_head_length(const char *text)
{
	size_t length = strcspn(text, ":\"'()<>=&|"), second;

	if (text[length] != ':')
		return 0;
	/* MODULE:FUNCTION: */
	second = length + 1 + strcspn(text + length + 1, ":\"'()<>=&|");
	return 1 + (text[second] == ':' ? second : length);
}

struct clause *clause_parse(const char *option, const char *text, struct failure *failure)
{
	struct clause *clause = xcalloc(1, sizeof(*clause));
	struct parser parser = { clause, failure };
	size_t head = clause_head_length(text);

	arena_init(&clause->arena);
	failure->clause = clause;
	clause->option = option;
	clause->text = text = arena_copy_bytes(&clause->arena, text,
					       strnlen(text, CLAUSE_MAX_LENGTH + 1));
	if (strlen(text) > CLAUSE_MAX_LENGTH)
		fail(failure, text, "it can have %d bytes", CLAUSE_MAX_LENGTH);
	if (head <= 1 + strspn(text, " "))
		fail(failure, text,
		     "it begins with a function and a colon, as in 'vfs_read: count'");
	clause->functions = arena_copy_bytes(&clause->arena, text, head - 1);
	parser.token = token_read(text + head, &clause->arena, failure);

	if (!strcmp(option, "--where"))
		clause->condition = parse_binary(&parser, 0);
	else
		do
			parse_value(&parser);
		while (takes(&parser, ",") && parser.token.kind != TOKEN_END);
	if (is_sign(&parser.token, "="))
		fail(failure, parser.token.at, "a comparison is written ==");
	if (parser.token.kind != TOKEN_END)
		fail(failure, parser.token.at, "the expression has ended before this");
	return clause;
}

struct clause *clause_of_option(const char *option, const char *text)
{
	static struct failure failure;

	if (setjmp(failure.escape))
		failure_die(&failure);
	return clause_parse(option, text, &failure);
}

void clause_free(struct clause *clause)
{
	obstack_free(&clause->arena, NULL);
	free(clause);
}
