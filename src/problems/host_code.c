#include "problems/host_code.h"
#include "problems/outline.h"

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
  blank_unused_functions(copy);
  return copy;
}
