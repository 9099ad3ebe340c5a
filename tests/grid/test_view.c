#include "arrays.h"
#include <ocotillo/testing.h>

OCO_TEST(view, a_sub_view_of_swapped_axes_finds_the_same_elements, {
  int32_t values[5][6][7];
  const oco_view turned = oco_view_swap(oco_view_of(values, OCO_INT32, OCO_HOST, 7, 6, 5), 0, 2);
  const oco_box box = {{1, 2, 3}, {4, 6, 7}};
  const oco_view part = oco_view_sub(turned, box);
  OCO_CHECK(part.rank == 3 && oco_box_count(part.box) == 3 * 4 * 4);
  EACH_INDEX(part.box, i, j, k) OCO_CHECK(&OCO_ELEMENT(int32_t, part, i, j, k) == &values[i + 1][j + 2][k + 3]);
  OCO_CHECK(oco_view_sub(turned, oco_box_grow(box, 3, 1)).rank == 0);
});

static void store(oco_view view, int64_t i, int64_t j, int64_t k, double value) {
  switch (view.type) {
  case OCO_DOUBLE: OCO_ELEMENT(double, view, i, j, k) = value; break;
  case OCO_FLOAT: OCO_ELEMENT(float, view, i, j, k) = (float)value; break;
  case OCO_INT32: OCO_ELEMENT(int32_t, view, i, j, k) = (int32_t)value; break;
  case OCO_INT64: OCO_ELEMENT(int64_t, view, i, j, k) = (int64_t)value; break;
  }
}

typedef enum { DENSE, X_SLOWEST, PADDED, REVERSED_AND_SPREAD, LAYOUTS } layout;

/// Lays a view of the given extents over a flat array of 8 times as many elements.
static oco_view lay_out(oco_view flat, layout how, const int64_t n[3]) {
  if (how == X_SLOWEST) return oco_view_swap(oco_view_of(flat.data, flat.type, flat.space, n[2], n[1], n[0]), 0, 2);
  if (how == DENSE) return oco_view_of(flat.data, flat.type, flat.space, n[0], n[1], n[2]);
  const oco_view wide = oco_view_of(flat.data, flat.type, flat.space, 2 * n[0], 2 * n[1], 2 * n[2]);
  const int64_t x = how == PADDED ? 1 : 2 * n[0] - 1;
  oco_view view = oco_view_sub(wide, (oco_box){{x, 1, 1}, {x + 1, n[1] + 1, n[2] + 1}});
  view.stride[0] = how == PADDED ? 1 : -2;
  view.box.hi[0] = n[0];
  view.box.lo[1]--, view.box.hi[1]--; // as a field's ghosts do
  return view;
}

static oco_view labelled(oco_type type, layout how, const int64_t n[3]) {
  const oco_view flat = new_array(type, OCO_HOST, 8 * n[0] * n[1] * n[2], 1, 1), view = lay_out(flat, how, n);
  EACH_INDEX(view.box, i, j, k) store(view, i, j, k, label(i, j - view.box.lo[1], k));
  return flat;
}

typedef struct {
  oco_type type;
  oco_space space;
  layout how;
} side;

/// Also shows that the bytes between the target's elements are left alone.
static void expect_copy(side to, side from, const int64_t n[3]) {
  oco_error err;
  const oco_view source = moved(labelled(from.type, from.how, n), from.space), want = labelled(to.type, to.how, n);
  oco_view target = new_array(to.type, to.space, want.box.hi[0], 1, 1);
  REQUIRE_OK(oco_view_copy(lay_out(target, to.how, n), lay_out(source, from.how, n), &err));
  target = moved(target, OCO_HOST);
  cr_expect(memcmp(target.data, want.data, want.box.hi[0] * oco_type_size(to.type)) == 0,
            "type, space and layout (%d, %d, %d) from (%d, %d, %d), %ld x %ld x %ld", to.type, to.space, to.how,
            from.type, from.space, from.how, n[0], n[1], n[2]);
  oco_free(target.data), oco_free(source.data), oco_free(want.data);
}

static void copy_every_layout(oco_space to, oco_space from) {
  static const int64_t sizes[][3] = {{37, 9, 7}, {1, 5, 3}, {70, 1, 1}};
  for (layout a = 0; a < LAYOUTS; a++)
    for (layout b = 0; b < LAYOUTS; b++)
      for (int size = 0; size < 3; size++)
        expect_copy((side){OCO_DOUBLE, to, a}, (side){OCO_DOUBLE, from, b}, sizes[size]);
  static const oco_type types[][2] = {{OCO_FLOAT, OCO_FLOAT},
                                      {OCO_INT32, OCO_INT32},
                                      {OCO_INT64, OCO_INT64},
                                      {OCO_FLOAT, OCO_DOUBLE},
                                      {OCO_DOUBLE, OCO_FLOAT}};
  for (int n = 0; n < 5; n++)
    expect_copy((side){types[n][0], to, X_SLOWEST}, (side){types[n][1], from, PADDED}, sizes[0]);
}

Test(view, a_copy_keeps_each_element_between_any_layouts) { copy_every_layout(OCO_HOST, OCO_HOST); }

Test(view, a_copy_keeps_each_element_between_any_spaces, .init = start_mpi, .fini = end_mpi) {
  require_gpu();
  for (oco_space other = OCO_HOST; other <= OCO_MANAGED; other++) {
    copy_every_layout(OCO_DEVICE, other);
    copy_every_layout(other, OCO_DEVICE);
  }
  copy_every_layout(OCO_MANAGED, OCO_HOST);
  const int64_t several_stages[3] = {99, 90, 70};
  expect_copy((side){OCO_DOUBLE, OCO_HOST, X_SLOWEST}, (side){OCO_DOUBLE, OCO_DEVICE, PADDED}, several_stages);
  expect_copy((side){OCO_FLOAT, OCO_DEVICE, PADDED}, (side){OCO_DOUBLE, OCO_HOST, DENSE}, several_stages);
}

Test(view, a_copy_between_views_that_do_not_match_is_refused) {
  oco_error err;
  double values[12] = {0};
  const oco_view wide = oco_view_of(values, OCO_DOUBLE, OCO_HOST, 3, 2, 1);
  EXPECT_REFUSAL(oco_view_copy(wide, oco_view_of(values + 6, OCO_DOUBLE, OCO_HOST, 2, 3, 1), &err), "extents differ");
  EXPECT_REFUSAL(oco_view_copy(wide, oco_view_of(values + 6, OCO_INT64, OCO_HOST, 3, 2, 1), &err), "int64_t");
  EXPECT_REFUSAL(oco_view_copy(wide, oco_view_of(NULL, OCO_DOUBLE, OCO_HOST, 3, 2, 1), &err), "no data");
  EXPECT_REFUSAL(oco_view_copy(oco_view_sub(wide, (oco_box){{1, 0, 0}, {4, 2, 1}}), wide, &err), "reaches outside");
}
