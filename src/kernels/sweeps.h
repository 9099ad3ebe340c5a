// The predictor and the corrector, on either backend.
#pragma once
#include "kernels/step.h"
#include "utils/gpu.h"

typedef struct oco_sweeps oco_sweeps;

/// Works out both sets of constants in `step` from its mesh.
void oco_step_set_constants(oco_step *step, double gamma);

/// The #define lines that choose `scheme` in the kernel headers. The caller frees them; NULL if out of memory.
char *oco_scheme_defines(oco_scheme scheme);

/// The text of both sweeps for such a GPU, to be freed likewise. With `gravity_hook`, the problem's text must follow.
char *oco_sweeps_text(oco_scheme scheme, oco_gpu_traits gpu);

/// Borrows `module`, compiled from that text; NULL selects the CPU.
oco_status oco_sweeps_create(oco_scheme scheme, oco_module *module, oco_sweeps **out, oco_error *err);
void oco_sweeps_destroy(oco_sweeps *sweeps);

/// The instruction set or the form of the GPU kernels, for the banner.
const char *oco_sweeps_name(const oco_sweeps *sweeps);

/// Writes `half` in `box` from `old` in the box grown by 1. With MHD a sweep writes all faces of the box's cells.
oco_status oco_sweeps_predict(oco_sweeps *sweeps, const oco_step *step, oco_box box, oco_error *err);

/// Writes `next` in `box` from `old` there (grown by 1 with dual energy) and `half` in the box grown by the ghost
/// width less 1, and raises the verdict. An unsound cell is written as it came out.
oco_status oco_sweeps_correct(oco_sweeps *sweeps, const oco_step *step, oco_box box, oco_error *err);
