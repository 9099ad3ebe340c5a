// Boxes and index maps, on the host and on the GPU.
#include <criterion/criterion.h>
#include <ocotillo/testing.h>

OCO_SHARED(
    equality, static inline bool same(oco_index a, oco_index b) { return a.i == b.i && a.j == b.j && a.k == b.k; });

// Each thread samples one plane, corners included, in steps of 1999 / 37.
OCO_TEST_WITH(box, index_maps_round_trip_on_2000_cubed,
              (.shapes = {{.grid = {8}, .block = {250}}}, .uses = {OCO_TEST_USES(equality)}), {
                const oco_box box = {{-3, 0, 1000}, {1997, 2000, 3000}};
                const int64_t plane = here.overall.rank;
                OCO_CHECK(oco_box_count(box) == 8000000000);
                for (int64_t j = 0; j <= 37; j++)
                  for (int64_t i = 0; i <= 37; i++) {
                    const int64_t row = 1999 * j / 37, cell = 1999 * i / 37;
                    const oco_index at = {cell - 3, row, plane + 1000};
                    const int64_t place = 4000000 * plane + 2000 * row + cell;
                    OCO_CHECK(oco_box_flatten(box, at) == place);
                    OCO_CHECK(same(oco_box_unflatten(box, place), at));
                  }
              });

OCO_TEST_WITH(box, places_round_the_ends_of_32_bits_map_back, (.shapes = {{.block = {64, 2}}}), {
  const oco_box box = oco_box_of(2000, 2000, 2000);
  const int64_t place = (INT64_C(1) << (31 + here.thread.index.j)) + here.thread.index.i - 32;
  const oco_index at = oco_box_unflatten(box, place);
  OCO_CHECK(oco_box_contains(box, at) && oco_box_flatten(box, at) == place);
});

OCO_TEST_WITH(box, places_count_the_indices_with_i_fastest,
              (.shapes = {{.block = {5, 4, 3}}}, .uses = {OCO_TEST_USES(equality)}), {
                const oco_index size = here.thread.index; // from one cell up, so that each axis is collapsed in turn
                const oco_box box = {{-2, 7, 0}, {-1 + size.i, 8 + size.j, 1 + size.k}};
                int64_t place = 0;
                for (int64_t k = -1; k < 5; k++)
                  for (int64_t j = 5; j < 13; j++)
                    for (int64_t i = -4; i < 5; i++) {
                      const oco_index at = {i, j, k};
                      if (!oco_box_contains(box, at)) continue;
                      OCO_CHECK(oco_box_flatten(box, at) == place && same(oco_box_unflatten(box, place), at));
                      place++;
                    }
                OCO_CHECK(place == oco_box_count(box) && place == (size.i + 1) * (size.j + 1) * (size.k + 1));
              });

OCO_TEST_WITH(box, an_intersection_holds_what_both_boxes_hold, (.shapes = {{.grid = {9}, .block = {8, 8, 4}}}), {
  const int64_t shift = here.block.rank - 4;
  const oco_box a = {{2, 1, 0}, {5, 6, 3}}, b = {{2 + shift, 3, 1}, {4 + shift, 8, 2}}, both = oco_box_intersect(a, b);
  const oco_index at = here.thread.index;
  OCO_CHECK(oco_box_contains(both, at) == (oco_box_contains(a, at) && oco_box_contains(b, at)));
  OCO_CHECK(oco_box_count(both) == (shift < -1 || shift > 2 ? 0 : shift == -1 || shift == 2 ? 3 : 6));
});

OCO_TEST(box, growing_leaves_collapsed_axes_and_shrinking_may_leave_nothing, {
  const oco_box ghosted = oco_box_grow(oco_box_of(6, 4, 1), 2, 3);
  OCO_CHECK(ghosted.lo[0] == -3 && ghosted.hi[1] == 7 && ghosted.lo[2] == 0 && oco_box_count(ghosted) == 120);
  OCO_CHECK(oco_box_count(oco_box_grow(ghosted, 2, -3)) == 24);
  OCO_CHECK(oco_box_count(oco_box_grow(ghosted, 2, -7)) == 0);
});
