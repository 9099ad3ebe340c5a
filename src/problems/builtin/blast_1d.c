// Two blast waves collide between walls (Woodward and Colella 1984).
#include <ocotillo/problem.h>

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  gas->rho = 1;
  gas->p = at.x < 0.1 ? 1000 : at.x > 0.9 ? 100 : 0.01;
}

OCO_PROBLEM = {.initial = initial};
