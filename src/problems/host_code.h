// Tells the parts of a problem file that only the host runs from those that the GPU runs too.
#pragma once
#include <stdio.h>

/// A copy of `code`, line for line, without the host's hooks and the functions that only they use. The caller frees it.
/// NULL if memory is short.
char *oco_without_host_code(const char *code);

/// Warns of each global variable that `code` assigns to, and that `device_code`, its copy from above, uses.
void oco_warn_of_globals(FILE *warnings, const char *file, const char *code, const char *device_code);
