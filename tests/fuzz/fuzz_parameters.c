// A libFuzzer target for the parameter reader. What follows the first NUL is an override.
#include "io/sample_keys.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *bytes = calloc(size + 1, 1);
  if (!bytes) return 0;
  memcpy(bytes, data, size);
  const size_t length = strlen(bytes);
  if (judge_sample(bytes, length, length < size ? bytes + length + 1 : NULL) == BROKEN) abort();
  free(bytes);
  return 0;
}
