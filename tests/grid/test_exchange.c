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

/// Of all the messages that go one way.
static double bytes_in_messages(const oco_exchange *exchange, bool outward) {
  double bytes = 0;
  for (int zone = 0; zone < exchange->zones.count; zone++) {
    const oco_transfer *transfer = &exchange->deliveries[zone].transfer;
    const oco_traffic *traffic = outward ? &transfer->out : &transfer->in;
    for (int n = 0; n < traffic->count; n++) bytes += (double)traffic->messages[n].bytes;
  }
  return bytes;
}

static void check_exchange(oco_grid_options grid, oco_field_options options, int message_self, int trial) {
  oco_error err;
  options.value = UNTOUCHED;
  const field_copy f = open_field_with_self(grid, options, message_self);
  REQUIRE_OK(oco_field_plan_exchange(f.field, trial % 2, &err));
  for (generation = 0; generation < 2; generation++) {
    set_real(f, label);
    REQUIRE_OK(oco_field_exchange(f.field, &err));
    cr_assert_eq(largest_error(f, label), 0, "trial %d", trial);
  }
  const double buffers = bytes_in_messages(f.field->exchange, true) + bytes_in_messages(f.field->exchange, false);
  cr_assert(on_all_ranks(message_self || buffers <= oco_field_message_bytes(f.geometry, &options)));
  close_field(f);
}

static void check_random_grids(oco_backend backend, oco_messages messages, int trials) {
  srand48(2);
  for (int trial = 0; trial < trials;) {
    oco_grid_options grid = {.backend = backend, .messages = messages, .ghosts = (int)(lrand48() % 5)};
    const int message_self = lrand48() % 2 ? 0 : 1 + (int)(lrand48() % 3);
    const int dimensions = lrand48() % 2 ? 3 : 1 + (int)(lrand48() % 2);
    for (int axis = 0; axis < dimensions; axis++) {
      grid.cells[axis] = 1 + lrand48() % (lrand48() % 2 ? 4 : 18);
      grid.periodic[axis] = lrand48() % 3;
    }
    oco_geometry geometry;
    if (oco_decompose(&grid, world_size(), &geometry, NULL) != OCO_OK) continue;
    const oco_field_options options = {.variables = 8, .ghosts = grid.ghosts, .type = trial / 2 % 4, .faces = faces};
    check_exchange(grid, options, message_self, trial++);
  }
  oco_grid_options large = {
      .cells = {29, 23, 31}, .periodic = {true, true, true}, .backend = backend, .messages = messages};
  check_exchange(large, (oco_field_options){.variables = 11, .ghosts = 3}, 0, 101);
  large = (oco_grid_options){.cells = {30000, 3}, .periodic = {true, true}, .backend = backend, .messages = messages};
  if (world_size() == 1) check_exchange(large, (oco_field_options){.variables = 4, .ghosts = 3}, 1, 102); // two parcels
}

MPI_TEST(exchange, every_ghost_is_the_image_of_its_real_value, 1, 2, 3, 8) {
  check_random_grids(OCO_BACKEND_CPU, OCO_MESSAGES_AUTO, 40);
}

MPI_TEST(exchange, every_ghost_is_the_image_of_its_real_value_on_the_gpu, 1, 4) {
  require_gpu();
  check_random_grids(OCO_BACKEND_GPU, OCO_MESSAGES_STAGED, 16);
}

MPI_TEST(exchange, every_ghost_is_the_image_of_its_real_value_by_nccl, 1, 3) {
  require_nccl();
  check_random_grids(OCO_BACKEND_GPU, OCO_MESSAGES_NCCL, 2);
}

// Work on a zone may read its surroundings as soon as that zone's ghosts are in, and some zone comes before the last.
MPI_TEST(exchange, each_zone_finds_the_ghosts_around_it, 1, 2, 4) {
  enum { GHOSTS = 2 };
  const oco_grid_options grid = {.cells = {10, 9, 41}, .periodic = {true, true, true}, .backend = OCO_BACKEND_CPU};
  for (int axes = 1; axes <= 3; axes++) {
    oco_error err;
    const field_copy f = open_field_with_self(grid, (oco_field_options){.ghosts = GHOSTS, .value = UNTOUCHED}, axes);
    const oco_box part = f.geometry->part;
    const oco_box real = {.hi = {oco_box_extent(part, 0), oco_box_extent(part, 1), oco_box_extent(part, 2)}};
    set_real(f, label);
    REQUIRE_OK(oco_field_plan_exchange(f.field, true, &err));
    const oco_zones zones = f.field->exchange->zones;
    REQUIRE_OK(oco_field_exchange_begin(f.field, &err));
    for (int zone = 0; zone < zones.count; zone++) {
      REQUIRE_OK(oco_field_exchange_next(f.field, &err));
      pull(f);
      const oco_box read = oco_box_grow(oco_box_in_planes(real, 3, zones.hulls[zone]), 3, GHOSTS);
      int64_t missing = 0;
      for (int64_t n = 0; n < oco_box_count(read); n++) missing += get(f, 0, oco_box_unflatten(read, n)) == UNTOUCHED;
      cr_expect_eq(missing, 0, "in zone %d, with %d axes", zone, axes);
    }
    cr_expect_geq(zones.count, 3);
    cr_expect_eq(largest_error(f, label), 0);
    close_field(f);
  }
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

Test(exchange, one_rank_sends_the_axes_that_it_is_asked_to, .init = start_mpi, .fini = end_mpi) {
  const int unsent[] = {6 * 7 * 8, 6 * 7 * 6, 6 * 5 * 6, 4 * 5 * 6};
  for (int axes = 0; axes <= 3; axes++) {
    oco_error err;
    const oco_grid_options grid = {.cells = {4, 5, 6}, .periodic = {true, true, true}};
    const field_copy f = open_field_with_self(grid, (oco_field_options){.ghosts = 1}, axes);
    REQUIRE_OK(oco_field_exchange(f.field, &err));
    cr_expect_eq(bytes_in_messages(f.field->exchange, true), 8.0 * (unsent[0] - unsent[axes]));
    close_field(f);
  }
}

Test(exchange, any_program_can_be_asked_that_by_a_variable, .init = start_mpi, .fini = end_mpi) {
  const oco_grid_options options = {.cells = {4, 5, 6}, .periodic = {true, true, true}};
  oco_grid *grid;
  oco_error err;
  setenv("OCOTILLO_MESSAGE_SELF", "2", true);
  REQUIRE_OK(oco_grid_create(MPI_COMM_WORLD, &options, &grid, &err));
  cr_expect(oco_grid_sends_along(grid, 1) && !oco_grid_sends_along(grid, 0));
  oco_grid_destroy(grid);
  setenv("OCOTILLO_MESSAGE_SELF", "yes", true);
  cr_expect_eq(oco_grid_create(MPI_COMM_WORLD, &options, &grid, &err), OCO_ERR_INPUT);
  cr_expect(strstr(err.message, "'yes'"));
}
