#include "grid/decomposition.h"
#include "grid/field.h"
#include "grid/images.h"
#include "support/support.h"
#include <math.h>
#include <string.h>

static void expect_split(oco_grid_options options, int ranks, int x, int y, int z) {
  oco_error err;
  oco_geometry geometry;
  REQUIRE_OK(oco_decompose(&options, ranks, &geometry, &err));
  const int *got = geometry.ranks;
  cr_expect(got[0] == x && got[1] == y && got[2] == z, "%d ranks: %d x %d x %d", ranks, got[0], got[1], got[2]);
}

static void expect_refusal(oco_grid_options options, int ranks, const char *words) {
  oco_error err;
  oco_geometry geometry;
  cr_assert_eq(oco_decompose(&options, ranks, &geometry, &err), OCO_ERR_INPUT, "no refusal with '%s'", words);
  cr_expect(strstr(err.message, words), "'%s' lacks '%s'", err.message, words);
}

Test(decomposition, the_default_split_is_chollas) {
  const oco_grid_options line = {.cells = {512}}, square = {.cells = {64, 512}}, cube = {.cells = {64, 64, 64}};
  expect_split(line, 12, 12, 1, 1);
  expect_split(square, 1, 1, 1, 1);
  expect_split(square, 7, 7, 1, 1);
  expect_split(square, 6, 3, 2, 1);
  expect_split(square, 16, 8, 2, 1);
  expect_split(cube, 4, 2, 2, 1);
  expect_split(cube, 16, 4, 2, 2);
  expect_split(cube, 60, 10, 3, 2);
  expect_split(cube, 64, 4, 4, 4);
  expect_split((oco_grid_options){.cells = {32, 64, 64}}, 6, 1, 2, 3);
}

Test(decomposition, given_ranks_are_kept_and_the_rest_are_chosen) {
  expect_split((oco_grid_options){.cells = {64, 64, 64}, .ranks = {1, 6, 2}}, 12, 1, 6, 2);
  expect_split((oco_grid_options){.cells = {64, 64, 64}, .ranks = {1}}, 16, 1, 4, 4);
  expect_split((oco_grid_options){.cells = {64, 64}, .ranks = {0, 4}}, 4, 1, 4, 1);
  expect_split((oco_grid_options){.cells = {64, 64}, .ranks = {2, 3, 1}}, 6, 2, 3, 1);
}

Test(decomposition, a_grid_too_thin_for_the_default_gets_another_split) {
  expect_split((oco_grid_options){.cells = {5, 67, 3}, .ghosts = 3}, 7, 1, 7, 1);
  expect_split((oco_grid_options){.cells = {2, 2, 2}, .ghosts = 4}, 1, 1, 1, 1);
}

Test(decomposition, refusals_name_the_cause) {
  expect_refusal((oco_grid_options){.cells = {33}, .ghosts = 3}, 12, "are 11, as 11 x 1 x 1");
  expect_refusal((oco_grid_options){.cells = {8, 8, 8}, .ghosts = 4}, 7, "are 4,");
  expect_refusal((oco_grid_options){.cells = {8, 8, 8}, .ghosts = 3, .ranks = {0, 4}}, 4, "1 to 2 ranks fit");
  expect_refusal((oco_grid_options){.cells = {8, 8}, .ranks = {1, 1, 2}}, 2, "along z");
  expect_refusal((oco_grid_options){.cells = {8, 8, 8}, .ranks = {2, 2, 2}}, 4, "2 x 2 x 2");
  expect_refusal((oco_grid_options){.cells = {8, 8}, .ranks = {2, 1}}, 4, "the 4 that there are");
  expect_refusal((oco_grid_options){.cells = {8, 8, 8}, .ranks = {3}}, 4, "the 4 that there are");
  expect_refusal((oco_grid_options){.cells = {8, 0, 8}}, 1, "0 cells along y");
  expect_refusal((oco_grid_options){.cells = {8, -1}}, 1, "-1 cells along y");
  expect_refusal((oco_grid_options){.cells = {INT64_MAX}}, 1, "cells along x");
  expect_refusal((oco_grid_options){.cells = {8}, .length = {NAN}}, 1, "length");
  expect_refusal((oco_grid_options){.cells = {8}, .ghosts = -1}, 1, "-1 ghosts");
}

static bool some_split_fits(const oco_grid_options *options, int ranks) {
  for (int x = 1; x <= ranks; x++)
    for (int y = 1; x * y <= ranks; y++) {
      const int split[3] = {x, y, ranks / (x * y)};
      bool fits = x * y * split[2] == ranks;
      for (int a = 0; a < 3; a++) fits &= split[a] == 1 || options->cells[a] / split[a] >= options->ghosts;
      if (fits) return true;
    }
  return false;
}

/// The parts hold as many cells as the grid, and each cell's owner is the one that holds it.
static bool parts_tile_the_grid(const oco_geometry *geometry, int ranks) {
  int64_t cells = 0;
  for (int rank = 0; rank < ranks; rank++) {
    const oco_box part = oco_geometry_of_rank(geometry, rank).part;
    cells += oco_box_count(part);
    for (int end = 0; end < 2; end++) {
      int owner = 0;
      for (int a = 2; a >= 0; a--)
        owner = owner * geometry->ranks[a] + oco_geometry_owner(geometry, a, end ? part.hi[a] - 1 : part.lo[a]);
      if (owner != rank || oco_box_count(part) > oco_box_count(geometry->part)) return false;
    }
  }
  return cells == geometry->cells[0] * geometry->cells[1] * geometry->cells[2];
}

Test(decomposition, a_split_is_found_whenever_one_exists_and_tiles_the_grid) {
  srand48(1);
  for (int trial = 0; trial < 2000; trial++) {
    const oco_grid_options options = {.cells = {1 + lrand48() % 30, 1 + lrand48() % 20, 1 + lrand48() % 10},
                                      .ghosts = 1 + (int)(lrand48() % 4)};
    const int ranks = 1 + (int)(lrand48() % 36);
    oco_geometry geometry;
    const bool found = oco_decompose(&options, ranks, &geometry, NULL) == OCO_OK;
    cr_assert_eq(found, some_split_fits(&options, ranks), "trial %d", trial);
    cr_assert(!found || parts_tile_the_grid(&geometry, ranks), "trial %d", trial);
  }
}

// Work that grew with the number of ranks, done here for each of them, would not end before the test is stopped.
Test(decomposition, each_of_100000_ranks_plans_alone) {
  enum { RANKS = 100000 };
  const oco_grid_options options = {.cells = {12801, 12800, 10243}, .periodic = {true, true, true}, .ghosts = 4};
  oco_error err;
  oco_geometry first;
  for (int rank = 0; rank < RANKS; rank++) {
    if (oco_decompose(&options, RANKS, &first, &err) != OCO_OK) cr_assert_fail("%s", err.message);
    const oco_geometry own = oco_geometry_of_rank(&first, rank);
    int64_t cells = oco_box_count(own.part);
    oco_image image;
    for (int64_t n = 0; n < oco_image_count(&own, 4); n++)
      if (oco_image_find(&own, 4, 0, n, &image)) cells += oco_box_count(image.ghosts);
    if (cells != oco_box_count(oco_box_grow(own.part, 3, 4))) cr_assert_fail("rank %d misses ghosts", rank);
  }
  cr_expect(parts_tile_the_grid(&first, RANKS));
  expect_split((oco_grid_options){.cells = {4, 40000, 4000}, .ghosts = 4}, RANKS, 1, 1000, 100);
}

Test(decomposition, sizes_are_known_without_allocating) {
  const oco_field_options hydro = {.variables = 5, .ghosts = 3};
  oco_error err;
  oco_geometry geometry;
  REQUIRE_OK(oco_decompose(&(oco_grid_options){.cells = {256, 256, 256}}, 1, &geometry, &err));
  cr_expect_lt(3 * oco_field_bytes(&geometry, &hydro) / pow(256, 3), 131);
  cr_expect_eq(oco_field_message_bytes(&geometry, &hydro), 0);
  REQUIRE_OK(oco_decompose(&(oco_grid_options){.cells = {2000000000, 2000000000, 2000000000}}, 8, &geometry, &err));
  cr_expect_float_eq(oco_field_bytes(&geometry, &hydro) / 4e28, 1, 1e-6);
}
