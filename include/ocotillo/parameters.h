// Parameter files: `key = value` lines, checked against the caller's tables of keys.
//
// Read a file, apply one or more tables, then check. Faults in the content are gathered along the way and come out of
// the check together, so a later table may depend on what an earlier one gave. Keys and choices match in any letter
// case, `[a]` puts `a.` before the keys that follow it, and nothing depends on the locale.
#pragma once
#include <ocotillo/key.h>
#include <ocotillo/status.h>

typedef struct oco_parameters oco_parameters;

/// Reads `path` on rank 0 and then applies `count` overrides, each "key=value". Collective. Fails only if the file
/// cannot be read, is empty, is too long or is not text. On failure `*out` is NULL.
OCO_API oco_status oco_parameters_read(MPI_Comm comm, const char *path, int count, const char *const *overrides,
                                       oco_parameters **out, oco_error *err);

/// The same for `text`, which may be empty; messages call it `name`. Not collective, and needs no MPI.
OCO_API oco_status oco_parameters_parse(const char *name, const char *text, int count, const char *const *overrides,
                                        oco_parameters **out, oco_error *err);

/// Accepts NULL.
OCO_API void oco_parameters_destroy(oco_parameters *parameters);

/// Stores the value or default of each of `count` keys in the struct at `target`. Returns whether all were good; a
/// member whose key was not is left as it is. Keeps no pointer to the table. Several tables may hold the same key,
/// and the first default then serves them all.
OCO_API bool oco_parameters_apply(oco_parameters *parameters, const oco_key *keys, int count, void *target);

/// Adds a fault of the caller's own finding, as "FILE:LINE: key: " and the printf-style message. The key then no
/// longer counts as unknown. `key` may be one that was not given, or NULL.
OCO_API void oco_parameters_reject(oco_parameters *parameters, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/// Fails with every fault so far, one a line. If `complete`, there are no more tables to come: keys that none has
/// held are faults too, and the nearest known key is suggested for each.
OCO_API oco_status oco_parameters_check(const oco_parameters *parameters, bool complete, oco_error *err);

/// Whether the file or an override gave `key`.
OCO_API bool oco_parameters_given(const oco_parameters *parameters, const char *key);

/// The resolved configuration: a "key = value" line for each key of the tables so far that has a value, in their
/// order, but for ignored ones. It reads back to the same values. The caller frees it; NULL if memory is short.
OCO_API char *oco_parameters_text(const oco_parameters *parameters);
