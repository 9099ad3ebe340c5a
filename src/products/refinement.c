// Profiles are linear, and scaled down until no fine cell leaves the range of the coarse stencil (Barth & Jespersen
// 1989). B is linear on each coarse face, and quadratic between them, which leaves no divergence (Balsara 2001). Places
// are in widths of the coarse cell, from its centre.
#include "products/refinement.h"

#define EACH_AXIS(axis) for (int axis = 0; axis < 3; axis++) // NOLINT(bugprone-macro-parentheses): it declares `axis`

double oco_magnetic_energy(const oco_content *cell) {
  double energy = 0;
  EACH_AXIS(axis) {
    const double centred = (cell->field[axis][0] + cell->field[axis][1]) / 2;
    energy += centred * centred / 2;
  }
  return energy;
}

static double kinetic_energy(const oco_content *cell) {
  const double *m = cell->momentum;
  return (m[0] * m[0] + m[1] * m[1] + m[2] * m[2]) / (2 * cell->rho);
}

static double dot(const double *a, const double *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// Of the fine cells' centres along an axis: how far the last lies out, and their mean square.
static double reach(const oco_refinement *r, int axis) { return (1 - 1 / (double)r->factor[axis]) / 2; }
static double variance(const oco_refinement *r, int axis) { return reach(r, axis) * (1 - reach(r, axis)) / 3; }

/// A value with its central differences, and the range that it must keep to.
typedef struct {
  oco_linear line;
  double least, most;
} sample;

typedef double quantity(const oco_content *cell, int n);

static double density(const oco_content *cell, int n) { return (void)n, cell->rho; }
static double heat(const oco_content *cell, int n) { return (void)n, cell->heat; }
static double velocity(const oco_content *cell, int axis) { return cell->momentum[axis] / cell->rho; }
static double fraction(const oco_content *cell, int n) { return cell->others[n] / cell->rho; }
static double joint_fraction(const oco_content *cell, int n) { return fraction(cell, n - 1) + fraction(cell, n); }
static double other(const oco_content *cell, int n) { return cell->others[n]; }
static double field(const oco_content *cell, int face) { return cell->field[face / 2][face % 2]; }

/// It is taken to be constant along the axis `flat`, if that is not -1.
static sample sample_of(oco_stencil stencil, quantity *of, int n, int flat) {
  const double own = of(stencil.own, n);
  sample s = {{.mean = own}, own, own};
  EACH_AXIS(axis) {
    if (axis == flat) continue;
    const double below = of(stencil.beside[axis][0], n), above = of(stencil.beside[axis][1], n);
    s.line.slope[axis] = (above - below) / 2;
    s.least = fmin(s.least, fmin(below, above));
    s.most = fmax(s.most, fmax(below, above));
  }
  return s;
}

/// The share of its slopes that a sample can keep, if it has its mean at `centre`.
static double share_in_range(const oco_refinement *r, sample s, const double *centre) {
  double spread = 0, share = 1;
  EACH_AXIS(axis) spread += fabs(s.line.slope[axis]) * reach(r, axis);
  const double up = spread - dot(s.line.slope, centre), down = spread + dot(s.line.slope, centre);
  if (up > 0) share = fmin(share, (s.most - s.line.mean) / up);
  if (down > 0) share = fmin(share, (s.line.mean - s.least) / down);
  return share;
}

static oco_linear scaled(oco_linear line, double share) {
  EACH_AXIS(axis) line.slope[axis] *= share;
  return line;
}

static const double middle[3];

static oco_linear limited(const oco_refinement *r, sample s, const double *centre) {
  return scaled(s.line, share_in_range(r, s, centre));
}

/// Velocities that vary hold more energy than their mean, and heat must pay for that. They may vary as much as costs
/// half of what the cell has above its coldest neighbour.
static void find_motion_and_heat(const oco_refinement *r, oco_stencil stencil, oco_profile *p) {
  double cost = 0;
  EACH_AXIS(component) {
    const oco_linear v = p->velocity[component] =
        limited(r, sample_of(stencil, velocity, component, -1), p->centre_of_mass);
    const double shift = dot(v.slope, p->centre_of_mass);
    EACH_AXIS(axis) cost += p->rho.mean / 2 * v.slope[axis] * v.slope[axis] * variance(r, axis);
    cost -= p->rho.mean / 2 * shift * shift;
  }
  sample s = sample_of(stencil, heat, 0, -1);
  const double paid = r->has_energy ? fmin(cost, (s.line.mean - s.least) / 2) : 0;
  if (r->has_energy && paid < cost)
    EACH_AXIS(component) p->velocity[component] = scaled(p->velocity[component], sqrt(paid / cost));
  s.line.mean -= paid;
  p->heat = limited(r, s, middle);
}

/// The species share one limiter, so that they still add up to 1.
static void find_others(const oco_refinement *r, oco_stencil stencil, oco_profile *p) {
  double share = 1;
  for (int n = 0; n < r->species; n++)
    share = fmin(share, share_in_range(r, sample_of(stencil, fraction, n, -1), p->centre_of_mass));
  for (int n = 0; n < r->others; n++) {
    const sample s = sample_of(stencil, n < r->scalars ? fraction : other, n, -1);
    p->others[n] = n < r->species ? scaled(s.line, share) : limited(r, s, n < r->scalars ? p->centre_of_mass : middle);
    if (!r->variables[n].joins_previous) continue;
    const sample previous = sample_of(stencil, fraction, n - 1, -1), both = sample_of(stencil, joint_fraction, n, -1);
    const double joint =
        fmin(fmin(share_in_range(r, previous, p->centre_of_mass), share_in_range(r, s, p->centre_of_mass)),
             share_in_range(r, both, p->centre_of_mass));
    p->others[n - 1] = scaled(previous.line, joint);
    p->others[n] = scaled(s.line, joint);
  }
}

/// Where the slope along x of By differs between its two faces, a bulge of Bx takes up that divergence.
static void find_field(const oco_refinement *r, oco_stencil stencil, oco_profile *p) {
  for (int face = 0; face < 6; face++)
    p->field[face / 2][face % 2] = limited(r, sample_of(stencil, field, face, face / 2), middle);
  EACH_AXIS(axis) {
    p->bulge[axis] = 0;
    EACH_AXIS(across) {
      const double twist = p->field[across][1].slope[axis] - p->field[across][0].slope[axis];
      p->bulge[axis] -= twist / 2 * r->spacing[axis] / r->spacing[across];
    }
  }
}

void oco_find_profile(const oco_refinement *r, oco_stencil stencil, oco_profile *p) {
  p->rho = limited(r, sample_of(stencil, density, 0, -1), middle);
  EACH_AXIS(axis) p->centre_of_mass[axis] = p->rho.slope[axis] * variance(r, axis) / p->rho.mean;
  find_motion_and_heat(r, stencil, p);
  find_others(r, stencil, p);
  find_field(r, stencil, p);
}

static double value_at(oco_linear line, const double *place) { return line.mean + dot(line.slope, place); }

void oco_fine_cell(const oco_refinement *r, const oco_profile *p, const int64_t place[3], oco_content *cell) {
  double at[3], from_mass[3];
  EACH_AXIS(axis) {
    at[axis] = ((double)place[axis] + 0.5) / (double)r->factor[axis] - 0.5;
    from_mass[axis] = at[axis] - p->centre_of_mass[axis];
  }
  cell->rho = value_at(p->rho, at);
  EACH_AXIS(axis) {
    cell->momentum[axis] = cell->rho * value_at(p->velocity[axis], from_mass);
    const double lower = value_at(p->field[axis][0], at), upper = value_at(p->field[axis][1], at);
    for (int side = 0; side < 2; side++) {
      const double way = axis < r->dimensions ? (double)(place[axis] + side) / (double)r->factor[axis] : 0;
      cell->field[axis][side] = (1 - way) * lower + way * upper - way * (1 - way) * p->bulge[axis];
    }
  }
  cell->heat = value_at(p->heat, at);
  cell->energy = kinetic_energy(cell) + oco_magnetic_energy(cell) + cell->heat;
  for (int n = 0; n < r->others; n++)
    cell->others[n] = n < r->scalars ? cell->rho * value_at(p->others[n], from_mass) : value_at(p->others[n], at);
}
