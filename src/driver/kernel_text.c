#include "driver/kernel_text.h"
#include "driver/packages.h"
#include "kernels/sweeps.h"
#include <stdlib.h>

/// Whether the byte at `place` in the settings belongs to a real key that is not 0.
static bool is_left_to_the_run(const oco_settings_bytes *settings, size_t place) {
  static const char zero[sizeof(double)];
  for (const oco_listed_package *package = oco_packages; package->name; package++)
    for (int n = 0; n < package->hooks->keys.count; n++) {
      const oco_member member = package->hooks->keys.table[n].member;
      const size_t start = package->settings + member.offset;
      if (member.real && place >= start && place < start + member.size)
        return memcmp((const char *)settings + start, zero, member.size) != 0;
    }
  return false;
}

/// For settings_of, in packages/kernels.h.
static void print_settings(FILE *text, const oco_settings_bytes *settings) {
  fputs("#define OCO_SETTINGS_WORDS(given) {", text);
  for (size_t n = 0; n < sizeof settings->words / sizeof *settings->words; n++) {
    if (is_left_to_the_run(settings, n * sizeof *settings->words))
      fprintf(text, "given[%zu], ", n);
    else
      fprintf(text, "%uU, ", settings->words[n]);
  }
  fputs("}\n", text);
}

/// Closes a stream from open_memstream, and returns its text.
static char *text_of(FILE *stream, char **text) {
  if (fclose(stream) == 0) return *text;
  free(*text);
  return NULL;
}

char *oco_fluid_sweeps_text(const oco_fluid_options *options, oco_gpu_traits gpu) {
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  if (!stream) return NULL;
  oco_print_sweeps(stream, options->scheme, gpu);
  return text_of(stream, &text);
}

/// The passes that each step takes through all cells wait for memory, and so need many threads more than they need
/// registers.
static int least_blocks(oco_scheme scheme, oco_pass_declaration pass) {
  if (pass.blocks > 0) return pass.blocks;
  if (pass.walk == OCO_BY_PATCHES) return scheme.mhd ? 2 : 3;
  return pass.walk == OCO_BY_STREAM ? 4 : 1;
}

char *oco_fluid_passes_text(const oco_fluid_options *options, const oco_problem *problem) {
  static const char *const walks[] = {[OCO_BY_BOX] = "visit_boxes",
                                      [OCO_BY_STREAM] = "visit_stream",
                                      [OCO_BY_LIST] = "visit_listed",
                                      [OCO_BY_TEAMS] = "visit_in_teams"};
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  if (!stream) return NULL;
  oco_print_scheme(stream, options->scheme);
  print_settings(stream, &options->settings);
  fputs("#include \"driver/kernels/gpu.cuh\"\n", stream);
  for (int n = 0; n < options->registry.pass_count; n++) {
    const oco_pass_declaration pass = options->registry.passes[n];
    const oco_yield yield = oco_yield_of(&options->registry, pass);
    const int blocks = least_blocks(options->scheme, pass);
    if (pass.walk == OCO_BY_PATCHES)
      fprintf(stream, "PATCH_KERNEL(%s, %d, %d, %d, %d)\n", pass.name, pass.values, yield.sums, yield.maxima, blocks);
    else
      fprintf(stream, "PASS_KERNEL(%s, %s, %d, %d, %d)\n", pass.name, walks[pass.walk], yield.sums, yield.maxima,
              blocks);
  }
  fputs(problem->device_text, stream);
  return text_of(stream, &text);
}
