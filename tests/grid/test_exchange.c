#include "field_copy.h"
#include "grid/decomposition.h"
#include "grid/exchange.h"

enum { UNTOUCHED = -1 };
static const int faces[] = {0, 0, OCO_FACE_X, OCO_FACE_Y, OCO_FACE_Z, OCO_FACE_X | OCO_FACE_Y, 7, 0};
static int generation;

/// A number that tells the variable and the global index. Past a face that is not periodic there is none.
static double label(field_copy f, int variable, const int64_t global[3]) {
  int64_t number = generation * 16 + variable;
  for (int axis = 0; axis < 3; axis++) {
    const int64_t cells = f.geometry->cells[axis], i = global[axis];
    const bool periodic = f.geometry->periodic[axis];
    if (!periodic && (i < 0 || i >= cells + on_faces(f, variable, axis))) return UNTOUCHED;
    number = number * (cells + 1) + (periodic ? (i % cells + cells) % cells : i);
  }
  return (double)number;
}

static int world_size(void) {
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks;
}

static void check_exchange(oco_grid_options grid, oco_field_options options, bool message_self, int trial) {
  oco_error err;
  options.value = UNTOUCHED;
  const field_copy f = open_field(grid, options);
  f.grid->message_self = message_self;
  for (generation = 0; generation < 2; generation++) {
    set_real(f, label);
    REQUIRE_OK(oco_field_exchange(f.field, &err));
    cr_assert_eq(largest_error(f, label), 0, "trial %d", trial);
  }
  const oco_exchange *exchange = f.field->exchange;
  const double buffers = (double)(exchange->in.elements + exchange->out.elements) * oco_type_size(options.type);
  cr_assert(on_all_ranks(message_self || buffers <= oco_field_message_bytes(f.geometry, &options)));
  close_field(f);
}

static void check_random_grids(oco_backend backend, int trials) {
  srand48(2);
  for (int trial = 0; trial < trials;) {
    oco_grid_options grid = {.backend = backend, .ghosts = (int)(lrand48() % 5)};
    const bool message_self = lrand48() % 3 == 0;
    const int dimensions = lrand48() % 2 ? 3 : 1 + (int)(lrand48() % 2);
    for (int axis = 0; axis < dimensions; axis++) {
      grid.cells[axis] = 1 + lrand48() % (lrand48() % 2 ? 4 : 18);
      grid.periodic[axis] = lrand48() % 3;
    }
    oco_geometry geometry;
    if (oco_decompose(&grid, world_size(), &geometry, NULL) != OCO_OK) continue;
    const oco_field_options options = {.variables = 8, .ghosts = grid.ghosts, .type = trial % 4, .faces = faces};
    check_exchange(grid, options, message_self, trial++);
  }
  const oco_grid_options large = {.cells = {29, 23, 17}, .periodic = {true, true, true}, .backend = backend};
  check_exchange(large, (oco_field_options){.variables = 11, .ghosts = 3}, false, trials);
  const oco_grid_options wide = {.cells = {OCO_PARCEL_BYTES / 160, 3}, .periodic = {true, true}, .backend = backend};
  if (world_size() == 1)
    check_exchange(wide, (oco_field_options){.variables = 4, .ghosts = 3}, true, trials + 1); // two parcels
}

MPI_TEST(exchange, every_ghost_is_the_image_of_its_real_value, 1, 2, 3, 8) { check_random_grids(OCO_BACKEND_CPU, 40); }

MPI_TEST(exchange, every_ghost_is_the_image_of_its_real_value_on_the_gpu, 1, 4) {
  require_gpu();
  check_random_grids(OCO_BACKEND_GPU, 16);
}

/// Sets every real value to the rank's number: the two copies of a shared face then differ.
static double own_rank(field_copy f, int variable, const int64_t global[3]) {
  (void)variable, (void)global;
  return f.grid->rank;
}

static void check_halves(oco_backend backend) {
  oco_error err;
  const oco_grid_options grid = {.cells = {8, 5}, .periodic = {true, true}, .backend = backend};
  const oco_field_options options = {.ghosts = 2, .faces = (int[]){OCO_FACE_X}, .value = UNTOUCHED};
  const field_copy f = open_field(grid, options);
  const int rank = f.grid->rank;
  const oco_index wrapped = {4, -2, 0}, sent = {5, -2, 0}, shared = {4, 0, 0};
  set_real(f, own_rank);
  REQUIRE_OK(oco_field_exchange_begin(f.field, &err));
  cr_expect_eq(oco_field_exchange_begin(f.field, &err), OCO_ERR_INPUT);
  pull(f);
  cr_expect(get(f, 0, wrapped) == rank && get(f, 0, sent) == UNTOUCHED);
  set(f, 0, (oco_index){1, 3, 0}, 99); // too late to be sent
  push(f);
  REQUIRE_OK(oco_field_exchange_end(f.field, &err));
  cr_expect_eq(oco_field_exchange_end(f.field, &err), OCO_ERR_INPUT);
  pull(f);
  cr_expect(get(f, 0, sent) == 1 - rank && get(f, 0, shared) == rank && get(f, 0, (oco_index){0, 0, 0}) == rank);
  cr_expect_eq(f.field->exchange->neighbours, 1, "six directions, one message");
  REQUIRE_OK(oco_field_exchange_begin(f.field, &err)); // and is seen through as the field is destroyed
  close_field(f);
}

MPI_TEST(exchange, begin_wraps_and_end_delivers, 2) { check_halves(OCO_BACKEND_CPU); }

MPI_TEST(exchange, begin_wraps_and_end_delivers_on_the_gpu, 2) {
  require_gpu();
  check_halves(OCO_BACKEND_GPU);
}

Test(exchange, one_rank_sends_only_if_asked_to, .init = start_mpi, .fini = end_mpi) {
  for (int asked = 0; asked < 2; asked++) {
    oco_error err;
    const oco_grid_options grid = {.cells = {4, 5, 6}, .periodic = {true, true, true}};
    const field_copy f = open_field(grid, (oco_field_options){.ghosts = 1});
    f.grid->message_self = asked;
    REQUIRE_OK(oco_field_exchange(f.field, &err));
    const oco_traffic *out = &f.field->exchange->out;
    cr_expect_eq(out->elements, asked ? 2 * 6 * 7 : 0);
    cr_expect_eq(out->packed != NULL, asked);
    close_field(f);
  }
}
