// With the linear overdensity d as the Laplacian of a potential f, matter moves from q by s = -grad f and by
// (D2 / D^2) grad f2, whose Laplacian is (d^2 - f_ij f_ij) / 2 (Scoccimarro 1998, appendix D). The gas needs s where
// the matter arrives, at x = q + s. Its density there is the determinant of dq / dx.
#include "packages/cosmology/start.h"
#include "core/passes.h"
#include "packages/cosmology/spectrum.h"
#include "packages/cosmology/start_loops.h"
#include <ocotillo/fft.h>

/// The arrays over the cells. Particles need only the first two. The others are three each, one for each axis.
enum { TERM, SOURCE, SHIFT, FIRST_SPARE = SHIFT + 3, SECOND_SPARE = FIRST_SPARE + 3, ARRAYS = SECOND_SPARE + 3 };
enum { LINEAR = -1 }; ///< in place of an array: f, which is drawn again each time

typedef struct {
  oco_state *state;
  oco_fft *fft;
  oco_view log_power, arrays[ARRAYS];
  oco_draw draw;
  double weights[2]; ///< of the gradients of f and f2, in the displacement
  double rates[2];   ///< the velocity of each order, over its displacement
  oco_status status; ///< the same on all ranks. After a failure, nothing more is done
  oco_error *err;
} generator;

/// The sums of the particles' deposit, which are as large as an array, are allocated only afterwards.
double oco_start_bytes(const oco_geometry *geometry, const oco_fluid_options *fluid) {
  oco_fft_memory memory = {0};
  oco_fft_forecast(geometry, NULL, &memory, NULL);
  const int arrays = (fluid->no_gas ? SHIFT : ARRAYS) - (fluid->particles[OCO_MASSIVE] > 0);
  return memory.bytes + arrays * sizeof(double) * (double)oco_box_count(geometry->part);
}

static void agree(generator *g, oco_status status) { g->status = oco_agree(g->state->comm, status, g->err); }

/// Along two axes, of which -1 is none.
static oco_derivative derivative(int first, int second, bool keeps_laplacian) {
  oco_derivative d = {.keeps_laplacian = keeps_laplacian};
  if (first >= 0) d.along[first]++;
  if (second >= 0) d.along[second]++;
  return d;
}

/// Leaves in TERM a derivative of the field whose Laplacian is the array `of`.
static void find_term(generator *g, int of, oco_derivative d) {
  const oco_modes m = oco_fft_modes(g->fft);
  const oco_range modes = oco_within(g->state->grid, m.re.box);
  if (g->status == OCO_OK && of != LINEAR) g->status = oco_fft_forward(g->fft, g->arrays[of], g->err);
  if (g->status != OCO_OK) return;
  agree(g, of != LINEAR ? differentiate_modes(modes, m.k[0], m.k[1], m.k[2], g->draw, d, m.re, m.im, g->err)
                        : draw_modes(modes, m.k[0], m.k[1], m.k[2], g->log_power, g->draw, d, m.re, m.im, g->err));
  if (g->status == OCO_OK) g->status = oco_fft_backward(g->fft, g->arrays[TERM], g->err);
}

/// Sets the array `sum` to `kept` times itself, plus TERM times (`alone` + `times` the array `other`).
static void add_term(generator *g, int sum, double kept, double alone, double times, int other) {
  if (g->status == OCO_OK)
    agree(g, combine(oco_cells(g->state->grid), kept, g->arrays[sum], alone, g->arrays[TERM], times, g->arrays[other],
                     g->err));
}

static void set_to_term(generator *g, int array, double factor) { add_term(g, array, 0, factor, 0, TERM); }

static void copy_vector(generator *g, int to, int from) {
  for (int axis = 0; axis < 3 && g->status == OCO_OK; axis++)
    agree(g, oco_view_copy(g->arrays[to + axis], g->arrays[from + axis], g->err));
}

/// At the cells' centres, or else their lower corners.
static void find_source(generator *g, bool centred) {
  for (int axis = 0; axis < 3; axis++) g->draw.origin[axis] = centred ? g->state->geometry->spacing[axis] / 2 : 0;
  find_term(g, LINEAR, derivative(-1, -1, true));
  add_term(g, SOURCE, 0, 0, 0.5, TERM);
  for (int a = 0; a < 3; a++)
    for (int b = a; b < 3; b++) {
      find_term(g, LINEAR, derivative(a, b, false));
      add_term(g, SOURCE, 1, 0, a == b ? -0.5 : -1, TERM);
    }
}

static void find_gradient(generator *g, int order, int axis) {
  find_term(g, order ? SOURCE : LINEAR, derivative(axis, -1, false));
}

/// Turns SHIFT from s(q) into s(x). Matter that drifts at the velocity s for a time of 1 obeys Burgers's equation,
/// which this solves in steps of four stages (Jameson, Schmidt & Turkel 1981).
static void carry_shift(generator *g) {
  const oco_view *s = g->arrays + SHIFT;
  double cells = 0;
  if (g->status == OCO_OK) g->status = find_furthest(oco_cells(g->state->grid), s[0], s[1], s[2], &cells, g->err);
  const int steps = (int)fmin(ceil(1.5 * cells), 1000);
  for (int step = 0; step < steps; step++) {
    copy_vector(g, FIRST_SPARE, SHIFT);
    for (int stages_left = 4; stages_left > 0; stages_left--) {
      copy_vector(g, SECOND_SPARE, FIRST_SPARE);
      for (int pair = 0; pair < 9; pair++) {
        find_term(g, SHIFT + pair / 3, derivative(pair % 3, -1, true));
        add_term(g, SECOND_SPARE + pair / 3, 1, 0, -1.0 / (steps * stages_left), SHIFT + pair % 3);
      }
      copy_vector(g, SHIFT, SECOND_SPARE);
    }
  }
}

/// Leaves the density over its mean in FIRST_SPARE.
static void find_density(generator *g) {
  const oco_view *u = g->arrays + FIRST_SPARE, *v = g->arrays + SECOND_SPARE;
  for (int n = 0; n < 6; n++) {
    find_term(g, SHIFT + n / 3, derivative(n % 3, -1, true));
    set_to_term(g, FIRST_SPARE + n, -1);
  }
  if (g->status == OCO_OK) agree(g, cross_rows(oco_cells(g->state->grid), u[0], u[1], u[2], v[0], v[1], v[2], g->err));
  for (int axis = 0; axis < 3; axis++) {
    find_term(g, SHIFT + 2, derivative(axis, -1, true));
    add_term(g, FIRST_SPARE, 1, 0, -1, SECOND_SPARE + axis);
  }
}

/// Leaves the velocity in SHIFT. The small part by which the second order is faster is taken at q.
static void find_gas(generator *g) {
  find_source(g, true);
  for (int n = 0; n < 6; n++) {
    find_gradient(g, n / 3, n % 3);
    add_term(g, SHIFT + n % 3, n >= 3, g->weights[n / 3], 0, TERM);
  }
  carry_shift(g);
  find_density(g);
  for (int axis = 0; axis < 3; axis++) {
    find_gradient(g, 1, axis);
    add_term(g, SHIFT + axis, g->rates[0], g->weights[1] * (g->rates[1] - g->rates[0]), 0, TERM);
  }
}

static oco_status perturb_gas(generator *g, const oco_cosmology_settings *own) {
  oco_state *state = g->state;
  const oco_view *v = g->arrays + SHIFT;
  const oco_cosmology_arguments arguments = {.compression = g->arrays[FIRST_SPARE].data,
                                             .velocity = {v[0].data, v[1].data, v[2].data}};
  find_gas(g);
  if (g->status != OCO_OK) return g->status;
  oco_take_side_slot(state, (oco_tick){0}, state->now, state->now);
  memcpy(state->pass.arguments[own->arguments], &arguments, sizeof arguments);
  oco_run_on_cells(state, "perturb", state->pass);
  const oco_status status = oco_await_side_slot(state, g->err);
  if (status != OCO_OK || oco_record_in(state, OCO_SIDE_SLOT)->maxima[0] < 1) return status;
  return oco_fail(g->err, OCO_ERR_INPUT,
                  "at Init_redshift=%g the paths of the gas have already crossed: start earlier, or check sigma_8 and "
                  "power_spectrum_file",
                  own->first_redshift);
}

static oco_status make_particles(generator *g) {
  oco_state *state = g->state;
  oco_particles *particles = state->particles[OCO_MASSIVE];
  const oco_setup *setup = state->problem->setup;
  find_source(g, false);
  if (g->status == OCO_OK) g->status = oco_particles_reserve(particles, oco_box_count(state->real), g->err);
  if (g->status == OCO_OK)
    agree(g, make_lattice(oco_cells(state->grid), oco_particles_table(particles),
                          setup->cosmology.particle_density * setup->volume, g->err));
  if (g->status == OCO_OK) g->status = oco_particles_migrate(particles, OCO_FLAGGED_PARTICLES, NULL, g->err);
  for (int n = 0; n < 6; n++) {
    find_gradient(g, n / 3, n % 3);
    if (g->status == OCO_OK)
      agree(g, displace(oco_each_particle(particles), oco_particles_table(particles), g->arrays[TERM], n % 3,
                        g->weights[n / 3], g->rates[n / 3], n < 3 ? -setup->spacing[n] / 2 : 0, g->err));
  }
  return g->status == OCO_OK ? oco_particles_migrate(particles, OCO_ALL_PARTICLES, NULL, g->err) : g->status;
}

/// The second order's growth is the fit of Bouchet et al. (1995).
static generator generator_of(oco_state *state, const oco_cosmology_settings *own, const oco_spectrum *spectrum) {
  const oco_setup *setup = state->problem->setup;
  const oco_cosmology c = setup->cosmology;
  const double a = c.first_scale_factor, speed = oco_expansion_speed(c, a), omega = c.omega_m / (a * speed * speed);
  generator g = {state,
                 .draw = {own->seed, .fixed = own->fixed_amplitudes, .first = spectrum->first,
                          .per_step = spectrum->per_step,
                          .scale = oco_growth(c, a) / oco_growth(c, 1) /
                                   sqrt(setup->length[0] * setup->length[1] * setup->length[2])},
                 .weights = {-1, -3 / 7.0 * pow(omega, -1 / 143.0)},
                 .rates = {oco_growth_rate(c, a), 2 * pow(omega, 6 / 11.0) * c.hubble * speed}};
  memcpy(g.draw.cells, setup->cells, sizeof g.draw.cells);
  memcpy(g.draw.length, setup->length, sizeof g.draw.length);
  return g;
}

oco_status oco_draw_start(oco_state *state, const oco_cosmology_settings *own, oco_error *err) {
  const oco_spectrum *spectrum = (const oco_spectrum *)((const char *)state->problem->setup + own->spectrum);
  const oco_space space = state->on_gpu ? OCO_DEVICE : OCO_HOST;
  const int64_t *cells = state->real.hi;
  generator g = generator_of(state, own, spectrum);
  g.err = err;
  g.log_power = oco_view_of(NULL, OCO_DOUBLE, space, OCO_SPECTRUM_POINTS, 1, 1);
  oco_status status = oco_allocate(space, sizeof spectrum->log_power, &g.log_power.data, err);
  if (status == OCO_OK) status = oco_copy(g.log_power.data, spectrum->log_power, sizeof spectrum->log_power, err);
  for (int n = 0; n < (state->options.no_gas ? SHIFT : ARRAYS) && status == OCO_OK; n++) {
    g.arrays[n] = oco_view_of(NULL, OCO_DOUBLE, space, cells[0], cells[1], cells[2]);
    g.arrays[n].rank = 3;
    status = oco_allocate(space, oco_box_count(state->real) * sizeof(double), &g.arrays[n].data, err);
  }
  status = oco_agree(state->comm, status, err);
  if (status == OCO_OK) status = oco_fft_create(state->grid, NULL, &g.fft, err);
  if (status == OCO_OK && !state->options.no_gas) status = perturb_gas(&g, own);
  for (int n = SHIFT; n < ARRAYS; n++) oco_free(g.arrays[n].data);
  if (status == OCO_OK && state->particles[OCO_MASSIVE] && state->problem->setup->cosmology.particle_density > 0)
    status = make_particles(&g);
  oco_fft_destroy(g.fft);
  oco_free(g.log_power.data);
  for (int n = 0; n < SHIFT; n++) oco_free(g.arrays[n].data);
  return status;
}
