// One row of a table of keys, against which <ocotillo/parameters.h> checks a parameter file.
#pragma once
#include <ocotillo/base.h>

typedef enum {
  OCO_KEY_REAL,    ///< a finite number, in a double or a float
  OCO_KEY_INTEGER, ///< a whole number (`1e3` and `128.0` are), in an int or an int64_t
  OCO_KEY_SWITCH,  ///< 0, 1, false or true, in a bool or an int
  OCO_KEY_CHOICE,  ///< one of the words in `allowed`; its position, from 0, goes in an int or an enum
  OCO_KEY_TEXT,    ///< in an array of char
  OCO_KEY_IGNORED, ///< accepted with any value or none, and stored nowhere
  OCO_KEY_TABLE,   ///< only in a problem file: the name of a file of numbers, which are read into an oco_table
} oco_key_type;

/// A member of the caller's struct. OCO_MEMBER makes one.
typedef struct {
  size_t offset, size;
  bool real, pointer;
} oco_member;

/// This struct will not grow, so a row may list its members in order:
///
///     {"gamma", OCO_KEY_REAL, OCO_MEMBER(settings, gamma), "1.4", "(1, inf)", "The adiabatic index"}
///     {"wall", OCO_KEY_CHOICE, OCO_MEMBER(settings, wall), NULL, "hot cold", "What the wall does"}
typedef struct {
  const char *name; ///< letters, digits and `_-.`; a file may write it in any letter case
  oco_key_type type;
  oco_member member;    ///< where the value goes
  const char *fallback; ///< the default, as a file would give it. NULL: required. "": the member is left as it is
  const char *allowed;  ///< a number's interval, as "[0, 1)", or NULL for any; a choice's words, between blanks
  const char *help;     ///< one line
} oco_key;

// clang-format off
#ifdef __CUDACC_RTC__ // has no offsetof, and no table is read on a device
#define OCO_MEMBER(type, name) {0, 0, false, false}
#else
#define OCO_MEMBER(type, name) \
  {offsetof(type, name), sizeof(((type *)0)->name), OCO_IS_EITHER_(((type *)0)->name, double, float), \
   OCO_IS_EITHER_(((type *)0)->name, char *, const char *)}
#endif

#ifdef __cplusplus
#define OCO_IS_EITHER_(value, a, b) (__is_same(decltype(value), a) || __is_same(decltype(value), b))
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none
#define OCO_IS_EITHER_(value, a, b) _Generic(&(value), a *: true, b *: true, default: false)
#endif
// clang-format on
