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

/// For example:
///
///     {"gamma", OCO_KEY_REAL, OCO_MEMBER(settings, gamma), "1.4", "(1, inf)", "The adiabatic index"}
///     {"wall", OCO_KEY_CHOICE, OCO_MEMBER(settings, wall), NULL, "hot cold", "What the wall does"}
typedef struct {
  const char *name; ///< letters, digits and `_-.`; a file may write it in any letter case
  oco_key_type type;
  size_t offset, size;  ///< where in the caller's struct the value goes: write OCO_MEMBER
  const char *fallback; ///< the default, as a file would give it. NULL: required. "": the member is left as it is
  const char *allowed;  ///< a number's interval, as "[0, 1)", or NULL for any; a choice's words, between blanks
  const char *help;     ///< one line
} oco_key;

#ifdef __CUDACC_RTC__ // has no offsetof, and no table is read on a device
#define OCO_MEMBER(type, member) 0, 0
#else
#define OCO_MEMBER(type, member) offsetof(type, member), sizeof(((type *)0)->member)
#endif
