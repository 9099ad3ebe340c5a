// It reads the text before the preprocessor does, so whatever a macro leaves in doubt stays.
#include "problems/host_code.h"
#include "utils/tokens.h"

static const char *past_directives(const char *token) {
  while (*token == '#') token = skip(directive_end(token));
  return token;
}

/// The token after this one, or after all that its bracket holds.
static const char *next_outside(const char *token) {
  int depth = 0;
  do {
    depth += strchr("([{", *token) ? 1 : strchr(")]}", *token) ? -1 : 0;
    token = past_directives(next(token));
  } while (*token && depth > 0);
  return token;
}

static bool same(const char *a, const char *b) {
  return token_end(a) - a == token_end(b) - b && strncmp(a, b, (size_t)(token_end(a) - a)) == 0;
}

/// A declaration or a definition at file scope.
typedef struct {
  const char *start, *end;
  const char *body; ///< of a function, or NULL
  const char *name; ///< of that function, if its parameters are the first brackets
} item;

static item item_at(const char *start) {
  item it = {.start = past_directives(skip(start))};
  const char *previous = ";", *token = it.start;
  bool initialised = false;
  for (int pairs = 0; *token && *token != ';' && !it.body; previous = token, token = next_outside(token)) {
    initialised |= *token == '=';
    if (*token == '{' && *previous == '(' && !initialised)
      it.body = token;
    else if (*token == '(' || *token == '{')
      it.name = pairs++ ? NULL : previous;
  }
  it.end = *token == ';' ? next(token) : token;
  return it;
}

#define EACH_ITEM(it, code) for (item it = item_at(code); *(it).start; (it) = item_at((it).end))

/// Counts the uses of `name` from `start` up to `end`, other than as a member.
static int count_uses(const char *name, const char *start, const char *end) {
  int uses = 0;
  for (const char *previous = ";", *token = skip(start); token < end; previous = token, token = next(token))
    uses += *previous != '.' && same(token, name);
  return uses;
}

/// Leaves the directives and the ends of lines.
static void blank(char *code, const char *start, const char *end) {
  for (const char *token = start; (token = past_directives(skip(token))) < end;)
    for (const char *last = token_end(token); token < last; token++)
      if (*token != '\n') code[token - code] = ' ';
}

/// Turns `.initial = name` into `.initial = 0` in the list that opens at `brace`.
static void unlist_host_hooks(char *code, const char *brace) {
  for (const char *token = next(brace); *token && *token != '}'; token = next_outside(token)) {
    const char *member = next(token), *value = next(next(member));
    const bool on_host =
        is(member, "prepare") || is(member, "initial") || is(member, "potential") || is(member, "each_step");
    if (*token != '.' || !on_host || !is_word_part(*value) || !strchr(",}", *next(value))) continue;
    blank(code, value, token_end(value));
    code[value - code] = '0';
  }
}

char *oco_without_host_code(const char *code) {
  char *copy = strdup(code);
  if (!copy || strstr(copy, "##")) return copy;
  EACH_ITEM(it, copy)
  if (is(it.start, "OCO_PROBLEM")) unlist_host_hooks(copy, next(next(it.start)));
  for (bool changed = true; changed;) {
    changed = false;
    EACH_ITEM(it, copy)
    if (it.body && it.name &&
        count_uses(it.name, copy, it.start) + count_uses(it.name, it.end, strchr(it.end, 0)) == 0) {
      blank(copy, it.start, it.end);
      changed = true;
    }
  }
  return copy;
}

static bool assigns(const char *start, const char *end, const char *name) {
  for (const char *previous = start, *token = start; token < end; previous = token, token = next(token)) {
    if (!same(token, name) || strchr(".>", *previous) || (is_word_part(*previous) && !is(previous, "else"))) continue;
    const char *after = next(token);
    while (*after == '[' || *after == '.') after = next_outside(*after == '.' ? next(after) : after);
    if (*after == '=' ? after[1] != '=' : *after && strchr("+-*/", *after) && (after[1] == '=' || after[1] == *after))
      return true;
  }
  return false;
}

static bool is_shared_state(const char *name, const char *code, const char *device_code) {
  bool assigned = false, used = false;
  EACH_ITEM(it, code) assigned |= it.body && assigns(it.body, it.end, name);
  EACH_ITEM(it, device_code) used |= it.body && count_uses(name, it.body, it.end) > 0;
  return assigned && used;
}

void oco_warn_of_globals(FILE *warnings, const char *file, const char *code, const char *device_code) {
  EACH_ITEM(it, code)
  for (const char *token = it.start; !it.body && token < it.end; token = next_outside(token)) {
    if (is(token, "const") || is(token, "typedef")) break;
    if (is_word_part(*token) && strchr("=;,[", *next(token)) && is_shared_state(token, code, device_code))
      fprintf(warnings,
              "%s changes the global '%.*s', but a GPU would not see that: keep it in the keys' struct or the memo\n",
              file, (int)(token_end(token) - token), token);
  }
}
