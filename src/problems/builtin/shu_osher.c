// A Mach 3 shock runs into a sine wave in density (Shu and Osher 1989).
#include <ocotillo/problem.h>

static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  if (at.x < -0.8) {
    gas->rho = 3.857143;
    gas->vx = 2.629369;
    gas->p = 10.33333;
  } else {
    gas->rho = 1 + 0.2 * sin(5 * M_PI * at.x);
    gas->p = 1;
  }
}

OCO_PROBLEM = {.initial = initial};
