// Walks through C text, a token at a time. A token is a pointer to its first character.
#pragma once
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/// Past blanks and comments.
static inline const char *skip(const char *at) {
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

static inline bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

/// Past the word, string or single character at `at`.
static inline const char *token_end(const char *at) {
  if (*at == '"' || *at == '\'') {
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n') at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
  }
  if (!is_word_part(*at)) return *at ? at + 1 : at;
  while (is_word_part(*at)) at++;
  return at;
}

static inline const char *next(const char *token) { return skip(token_end(token)); }

static inline bool is(const char *token, const char *word) {
  return (size_t)(token_end(token) - token) == strlen(word) && strncmp(token, word, strlen(word)) == 0;
}

/// The end of the line of the directive at `at`, with its continuations.
static inline const char *directive_end(const char *at) {
  do at = strchrnul(at + 1, '\n');
  while (*at && at[at[-1] == '\r' ? -2 : -1] == '\\');
  return at;
}
