// The GPU's compiler reads C++17, which lacks two things that C programmers use all the time. So this rewrites
//
//     (type){a, b}        as   oco_type_of<type>{a, b}
//     {.y = b, .x = a}    as   oco_designated([&](auto &oco_it) { oco_assign(oco_it.y, b); oco_assign(oco_it.x, a); })
//
// and drops #include lines, which cannot stand in a namespace. All else passes through.
#include "problems/dialect.h"
#include "utils/compile.h"
#include <ctype.h>
#include <string.h>

// Tokens

/// Past blanks and comments.
static const char *skip(const char *at) {
  for (;;) {
    if (isspace((unsigned char)*at) || *at == '\\') {
      at++;
    } else if (at[0] == '/' && at[1] == '/') {
      at = strchrnul(at, '\n');
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : strchr(at, '\0');
    } else {
      return at;
    }
  }
}

static bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

/// Past the word, string or single character at `at`.
static const char *token_end(const char *at) {
  if (*at == '"' || *at == '\'') {
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n') at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
  }
  if (!is_word_part(*at)) return *at ? at + 1 : at;
  while (is_word_part(*at)) at++;
  return at;
}

static const char *next(const char *token) { return skip(token_end(token)); }

static bool is(const char *token, const char *word) {
  return (size_t)(token_end(token) - token) == strlen(word) && strncmp(token, word, strlen(word)) == 0;
}

static bool is_designator(const char *token) { return *token == '.' && !isdigit((unsigned char)token[1]); }

// Rewriting

typedef struct {
  char close;      ///< the bracket that ends it
  bool cast;       ///< the type of a compound literal
  bool designated; ///< a list of `.member = value`
  bool called;     ///< such a list of a compound literal
  bool local;      ///< in a function, where a lambda may capture
} group;

enum { DEEPEST = 256 };

typedef struct {
  FILE *out;
  group groups[DEEPEST]; ///< the brackets that are open, after one for the file
  int depth;
  const char *previous;  ///< token
  const char *macro_end; ///< where the last #define ends
  const char *macro_name;
  bool after_cast, in_designator;
} rewriter;

/// Whether the parenthesis at `open` holds the type of a compound literal.
static bool opens_literal(const rewriter *r, const char *open) {
  const bool follows_name = is_word_part(*r->previous) && !is(r->previous, "return") && !is(r->previous, "else") &&
                            (r->previous != r->macro_name || token_end(r->previous) == open);
  if (follows_name) return false; // a condition, a call or parameters
  const char *at = next(open);
  while (*at && *at != '(' && *at != ')') at = next(at);
  return *at == ')' && *next(at) == '{';
}

static void open_group(rewriter *r, const char *token) {
  const bool local = r->groups[r->depth].local || token < r->macro_end;
  group g = {.close = *token == '(' ? ')' : *token == '[' ? ']' : '}', .local = local};
  g.cast = *token == '(' && opens_literal(r, token);
  g.designated = *token == '{' && is_designator(next(token));
  g.called = g.designated && r->after_cast;
  g.local |= *token == '{' && *r->previous == ')' && !r->after_cast;
  if (g.designated)
    fprintf(r->out, "%soco_designated([%s](auto &oco_it) {", g.called ? "(" : "", local ? "&" : "");
  else if (g.cast)
    fputs(" oco_type_of<", r->out);
  else
    fputc(*token, r->out);
  if (r->depth + 1 < DEEPEST) r->groups[++r->depth] = g;
}

static void close_group(rewriter *r) {
  const group g = r->groups[r->depth--];
  if (g.designated)
    fprintf(r->out, "%s})%s", *r->previous == ',' ? "" : ");", g.called ? ")" : "");
  else
    fputc(g.cast ? '>' : g.close, r->out);
}

/// Rewrites the token if it is part of the frame of a designated list.
static bool rewrite_list(rewriter *r, const char *token) {
  if (*r->previous == '{' || *r->previous == ',') {
    fputs(is_designator(token) ? "oco_assign(oco_it" : "oco_each_member_here_needs_a_designator(", r->out);
    r->in_designator = true;
  }
  if (*token == '=' && r->in_designator) {
    r->in_designator = false;
    fputc(',', r->out);
    return true;
  }
  if (*token == ',') fputs(");", r->out);
  return *token == ',';
}

static const char *directive_end(const char *at) {
  do at = strchrnul(at + 1, '\n');
  while (*at && at[at[-1] == '\r' ? -2 : -1] == '\\');
  return at;
}

/// Returns the end of what it has dealt with.
static const char *rewrite_token(rewriter *r, const char *token) {
  const char *end = token_end(token);
  if (*token == '#' && token >= r->macro_end) {
    const char *word = next(token);
    if (is(word, "include")) {
      const char *name = next(word), *bracket = name + strcspn(name, ">\n");
      return token_end(*name == '<' ? bracket : name);
    }
    if (!is(word, "define")) { // a condition or a mark, which counts as a blank
      end = directive_end(token);
      fwrite(token, 1, (size_t)(end - token), r->out);
      return end;
    }
    r->macro_name = next(word);
    r->macro_end = directive_end(token);
  }

  const group inner = r->groups[r->depth];
  if (*token == inner.close) {
    close_group(r);
  } else if (!inner.designated || !rewrite_list(r, token)) {
    if (strchr("([{", *token))
      open_group(r, token);
    else
      fwrite(token, 1, (size_t)(end - token), r->out);
  }
  r->after_cast = *token == inner.close && inner.cast;
  r->previous = token;
  return end;
}

void oco_write_as_cxx(FILE *out, const char *code) {
  rewriter r = {.out = out, .previous = ";", .macro_end = code};
  while (*code) {
    const char *token = skip(code);
    fwrite(code, 1, (size_t)(token - code), out);
    code = *token ? rewrite_token(&r, token) : token;
  }
}

void oco_write_undefs(FILE *out, const char *code) {
  const char *const standard[] = {oco_embedded_text("utils/system.cuh"), oco_embedded_text("ocotillo/base.h")};
  for (const char *token = skip(code); *token; token = next(token)) {
    if (!isupper((unsigned char)*token) || strncmp(token, "OCO_", 4) == 0) continue;
    const int length = (int)(token_end(token) - token);
    char definition[64];
    snprintf(definition, sizeof definition, "#define %.*s", length, token);
    bool kept = false;
    for (int i = 0; i < 2; i++)
      for (const char *at = standard[i]; (at = strstr(at, definition)); at++)
        kept |= !is_word_part(at[strlen(definition)]);
    if (!kept) fprintf(out, "#undef %.*s\n", length, token);
  }
}
