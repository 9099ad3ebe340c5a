// A list of attributes that owns its names and values.
#pragma once
#include <ocotillo/snapshot.h>

/// Starts as zeros. It is one block without pointers, so its bytes can be sent to another rank.
typedef struct {
  char *bytes;
  size_t size;
  bool failed; ///< an entry was lost for want of memory. Whoever takes the list checks, so that its maker need not
} oco_attributes;

/// These copy an attribute into the list, in place of any that has its name.
void oco_attributes_put(oco_attributes *list, oco_attribute attribute);
void oco_attributes_put_text(oco_attributes *list, const char *name, const char *text); ///< none if `text` is NULL
void oco_attributes_put_reals(oco_attributes *list, const char *name, int count, const double *values);
void oco_attributes_put_real(oco_attributes *list, const char *name, double value);
/// Up to three. They take 32 bits each, as in Cholla's files, unless one needs more.
void oco_attributes_put_integers(oco_attributes *list, const char *name, int count, const int64_t *values);
void oco_attributes_put_integer(oco_attributes *list, const char *name, int64_t value);
/// Accepts NULL for `more`.
void oco_attributes_put_all(oco_attributes *list, const oco_attributes *more);

void oco_attributes_remove(oco_attributes *list, const char *name);
void oco_attributes_free(oco_attributes *list);

/// Steps through the list, from `*place` = 0. What these two give lasts until the list changes.
bool oco_attributes_next(const oco_attributes *list, size_t *place, oco_attribute *out);
bool oco_attributes_find(const oco_attributes *list, const char *name, oco_attribute *out);

/// Converts the numbers of an attribute. False unless there are `count`, and an integer `type` holds each exactly.
bool oco_attribute_convert(oco_attribute attribute, oco_type type, int count, void *values);

/// Finds and converts.
bool oco_attributes_get(const oco_attributes *list, const char *name, oco_type type, int count, void *values);
bool oco_attributes_have(const oco_attributes *list, const char *name);

/// An element of an array of any type, without rounding.
long double oco_number_at(const void *values, oco_type type, int64_t index);

/// Whether both hold the same text or the same bits.
bool oco_attribute_equal(oco_attribute a, oco_attribute b);
