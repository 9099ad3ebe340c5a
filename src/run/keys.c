// Every key of the program, but those that the packages and the problems declare.
#include "run/config.h"

#define REAL(member) OCO_KEY_REAL, OCO_MEMBER(oco_config, member)
#define INTEGER(member) OCO_KEY_INTEGER, OCO_MEMBER(oco_config, member)
#define SWITCH(member) OCO_KEY_SWITCH, OCO_MEMBER(oco_config, member)
#define CHOICE(member) OCO_KEY_CHOICE, OCO_MEMBER(oco_config, member)
#define TEXT(member) OCO_KEY_TEXT, OCO_MEMBER(oco_config, member)

#define QUOTED(number) #number
#define SPELLED(macro) QUOTED(macro)

#define POSITIVE "(0, inf)"
#define NOT_NEGATIVE "[0, inf)"
#define CELLS "[1, 2147483647]"
#define COUNT "[0, 1e15]"
#define PIXELS "[0, 32768]"
#define FACE(stem, NAME) " " #stem
#define FACES "0 1 2 3 4" OCO_BOUNDARIES(FACE)

static const oco_key size[] = {
    {"nx", INTEGER(grid.cells[0]), NULL, CELLS, "Cells along x"},
    {"ny", INTEGER(grid.cells[1]), "1", CELLS, "Cells along y; with 1, the other keys of y may be left out"},
    {"nz", INTEGER(grid.cells[2]), "1", CELLS, "Cells along z; with 1, the other keys of z may be left out"},
};

static const oco_key box[] = {
    {"xmin", REAL(grid.lower[0]), NULL, NULL, "The lower end of the box along x"},
    {"ymin", REAL(grid.lower[1]), NULL, NULL, "The lower end of the box along y"},
    {"zmin", REAL(grid.lower[2]), NULL, NULL, "The lower end of the box along z"},
    {"xlen", REAL(grid.length[0]), NULL, POSITIVE, "The length of the box along x"},
    {"ylen", REAL(grid.length[1]), NULL, POSITIVE, "The length of the box along y"},
    {"zlen", REAL(grid.length[2]), NULL, POSITIVE, "The length of the box along z"},
    {"xl_bcnd", CHOICE(faces[0][0]), NULL, FACES,
     "The lower x face. 1 is periodic, 2 reflect, 3 diode (outflow if the start flows in there, or with MHD), 4 "
     "custom"},
    {"xu_bcnd", CHOICE(faces[0][1]), NULL, FACES, "The upper x face"},
    {"yl_bcnd", CHOICE(faces[1][0]), NULL, FACES, "The lower y face"},
    {"yu_bcnd", CHOICE(faces[1][1]), NULL, FACES, "The upper y face"},
    {"zl_bcnd", CHOICE(faces[2][0]), NULL, FACES, "The lower z face"},
    {"zu_bcnd", CHOICE(faces[2][1]), NULL, FACES, "The upper z face"},
};

static const oco_key physics[] = {
    {"gas", SWITCH(gas), "1", NULL, "With 0 there are only particles"},
    {"eos", CHOICE(fluid.scheme.eos), "ideal", OCO_CHOICE_WORDS(OCO_EQUATIONS_OF_STATE), "The equation of state"},
    {"gamma", REAL(fluid.gamma), "", "(1, inf)", "The adiabatic index; required for an ideal gas"},
    {"sound_speed", REAL(fluid.sound_speed), "", POSITIVE, "In code units; required for an isothermal gas"},
    {"mu", REAL(fluid.mu), "0.6", POSITIVE,
     "The mean molecular weight, for every temperature; chemistry gives each cell its own"},
    {"mhd", SWITCH(mhd), "", NULL, "Magnetic fields; by default on if the set-up or the restart file has one"},
    {"dual_energy", SWITCH(fluid.scheme.dual_energy), "0", NULL, "Also carry the thermal energy, for cold fast flow"},
    {"n_scalars", INTEGER(scalars), "", "[0, 32]", "Passive scalars; by default those that the problem names"},
    {"prng_seed", INTEGER(prng_seed), "0", NULL,
     "Chooses where tracers and the set-ups' particles start; hooks can read it"},
};

static const oco_key units[] = {
    {"length_unit", REAL(fluid.units.length), SPELLED(OCO_LENGTH_UNIT), POSITIVE, "In cm; by default a kiloparsec"},
    {"mass_unit", REAL(fluid.units.mass), SPELLED(OCO_MASS_UNIT), POSITIVE, "In g; by default the Sun's mass"},
    {"time_unit", REAL(fluid.units.time), SPELLED(OCO_TIME_UNIT), POSITIVE, "In s; by default a thousand years"},
};

static const oco_key scheme[] = {
    {"integrator", CHOICE(fluid.scheme.integrator), "vl", OCO_CHOICE_WORDS(OCO_INTEGRATORS), "How a step is built"},
    {"reconstruction", CHOICE(fluid.scheme.reconstruction), "plmc", OCO_CHOICE_WORDS(OCO_RECONSTRUCTIONS),
     "The profile within a cell, and the variables that it is limited in"},
    {"riemann", CHOICE(fluid.scheme.riemann), "", OCO_CHOICE_WORDS(OCO_RIEMANN_SOLVERS),
     "The Riemann solver; by default hllc, or hlld with MHD"},
    {"shock_fix", SWITCH(fluid.scheme.shock_fix), "1", NULL,
     "At strong shocks, cure the carbuncle and keep dual energy's heat; 0 for the textbook scheme"},
    {"cfl", REAL(fluid.cfl), "0.3", "(0, 1]",
     "The share of a cell that the fastest wave crosses in a step. With split the default is 0.8; else the sum over "
     "the axes is held to 1"},
    {"dt_max", REAL(fluid.dt_max), "0", NOT_NEGATIVE, "The longest time step; 0 for no such limit"},
    {"precision", CHOICE(precision), "double", "double single", "Of the state and the arithmetic"},
    {"math", CHOICE(math), "fast", "fast exact", "With exact, the GPU divides and takes roots as the CPU does"},
};

static const oco_key schedule[] = {
    {"tout", REAL(tout), NULL, NOT_NEGATIVE, "The end time; 0 only writes the start state"},
    {"outstep", REAL(outstep), NULL, POSITIVE, "The time between outputs"},
    {"output_always", SWITCH(output_always), "0", NULL, "Also make an output after every step"},
    {"n_steps_limit", INTEGER(n_steps_limit), "-1", NULL, "If positive, make an output at this step and stop"},
    {"wall_limit", REAL(wall_limit), "0", NOT_NEGATIVE, "Stop with a checkpoint within so many seconds; 0 for never"},
    {"checkpoint_interval", REAL(checkpoint_interval), "0", NOT_NEGATIVE, "Seconds between checkpoints; 0 for none"},
};

_Static_assert(OCO_DEFAULT_MAX_PARTS == 512 && OCO_MAX_PARTS == 1000, "as in the row of max_parts");

static const oco_key files[] = {
    {"outdir", TEXT(outdir), "./", NULL, "The folder for all output"},
    {"legacy_flat_outdir", SWITCH(flat_outdir), "0", NULL, "No folder for each output: outdir is a prefix of names"},
    {"n_hydro", INTEGER(n_hydro), "1", COUNT, "A full snapshot every so many outputs, and at the end; 0 for none"},
    {"n_particle", INTEGER(n_particle), "1", COUNT, "The same for the files of particles and tracers"},
    {"n_history", INTEGER(n_history), "0", COUNT, "A row of history.csv every so many steps; 0 for each output time"},
    {"compression", INTEGER(compression), "0", "[0, 9]", "Lossless, from 1 (fastest) to 9 (smallest); 0 for none"},
    {"max_parts", INTEGER(max_parts), "512", "[1, 1000]",
     "The most parts of a snapshot or product; with more ranks, neighbours share a part"},
    {"overwrite", SWITCH(overwrite), "0", NULL, "Remove the output in outdir that is in the run's way"},
    {"resume", SWITCH(resume), "0", NULL, "Go on from the newest snapshot or checkpoint in outdir, if there is one"},
    {"indir", TEXT(indir), "./", NULL, "Where init=Read_Grid finds its snapshot"},
    {"nfile", INTEGER(nfile), "0", COUNT, "The number of that snapshot"},
    {"drop_fields", TEXT(drop_fields), "", NULL,
     "The fields that a restart may leave behind if the run has no place for them, with commas between"},
};

static const oco_key images[] = {
    {"slices", SWITCH(slices), "0", NULL, "Write the three planes through the middle of a 3D box"},
    {"n_slice", INTEGER(n_slice), "1", COUNT, "Slices every so many outputs"},
    {"projections", SWITCH(projections), "0", NULL, "Write integrals along y and z of a 3D box"},
    {"n_projection", INTEGER(n_projection), "1", COUNT, "Projections every so many outputs"},
    {"spectra", SWITCH(spectra), "0", NULL,
     "Write power spectra of density, velocity and magnetic field at each output"},
    {"nxr", INTEGER(rotation.nxr), "0", PIXELS, "Pixels across a rotated projection of a 3D box; 0 for none"},
    {"nzr", INTEGER(rotation.nzr), "0", PIXELS, "Pixels up it"},
    {"Lx", REAL(rotation.Lx), "0", NOT_NEGATIVE, "Its width, in code units"},
    {"Lz", REAL(rotation.Lz), "0", NOT_NEGATIVE, "Its height"},
    {"delta", REAL(rotation.delta), "0", NULL, "Its first turn, about z, in degrees"},
    {"theta", REAL(rotation.theta), "0", NULL, "Its second turn, about x"},
    {"phi", REAL(rotation.phi), "0", NULL, "Its third turn, about z"},
    {"flag_delta", INTEGER(rotation.flag_delta), "0", "[0, 2]",
     "0 for a fixed view, 1 for n_delta views all round, 2 for a view that turns"},
    {"n_delta", INTEGER(rotation.n_delta), "0", "[0, 3600]", "Views at each output, with flag_delta=1"},
    {"ddelta_dt", REAL(rotation.ddelta_dt), "0", NULL, "Revolutions from one output to the next, with flag_delta=2"},
    {"n_rotated_projection", INTEGER(n_rotated_projection), "1", COUNT, "Rotated projections every so many outputs"},
    {"n_out_float32", INTEGER(n_out_float32), "0", COUNT, "A single-precision file every so many outputs; 0 for none"},
    {"out_float32_density", INTEGER(float32.density), "0", NULL, "If positive, that file has density"},
    {"out_float32_momentum_x", INTEGER(float32.momentum[0]), "0", NULL, "If positive, that file has momentum_x"},
    {"out_float32_momentum_y", INTEGER(float32.momentum[1]), "0", NULL, "If positive, that file has momentum_y"},
    {"out_float32_momentum_z", INTEGER(float32.momentum[2]), "0", NULL, "If positive, that file has momentum_z"},
    {"out_float32_Energy", INTEGER(float32.energy), "0", NULL, "If positive, that file has Energy"},
    {"out_float32_GasEnergy", INTEGER(float32.gas_energy), "0", NULL, "If positive, that file has GasEnergy"},
    {"out_float32_magnetic_x", INTEGER(float32.magnetic[0]), "0", NULL, "If positive, that file has magnetic_x"},
    {"out_float32_magnetic_y", INTEGER(float32.magnetic[1]), "0", NULL, "If positive, that file has magnetic_y"},
    {"out_float32_magnetic_z", INTEGER(float32.magnetic[2]), "0", NULL, "If positive, that file has magnetic_z"},
};

static const oco_key machine[] = {
    {"backend", CHOICE(grid.backend), "auto", "auto cpu gpu", "With auto, the GPU if there is one"},
    {"n_proc_x", INTEGER(grid.ranks[0]), "0", NOT_NEGATIVE, "Ranks along x; 0 leaves the choice to Ocotillo"},
    {"n_proc_y", INTEGER(grid.ranks[1]), "0", NOT_NEGATIVE, "Ranks along y"},
    {"n_proc_z", INTEGER(grid.ranks[2]), "0", NOT_NEGATIVE, "Ranks along z"},
    {"nccl", CHOICE(nccl), "auto", "auto 0 1",
     "Send between GPUs by NCCL; with auto, if it is there, each rank has its own GPU, and gpu_aware_mpi is auto"},
    {"gpu_aware_mpi", CHOICE(gpu_aware_mpi), "auto", "auto 0 1",
     "Without NCCL, hand GPU memory to MPI; with auto, if MPI says that it can take it"},
    {"gpu_kernels", CHOICE(gpu_kernels), "auto", "auto plain", "With plain, the kernels' form that any GPU can run"},
    {"message_self", INTEGER(message_self), "0", "[0, 3]",
     "To time messages on one rank: send the periodic faces of so many axes, from the last, to itself"},
};

#define GROUP(title, keys)                                                                                             \
  { title, keys, sizeof(keys) / sizeof(oco_key) }

const oco_key_group oco_key_groups[] = {
    GROUP("Cells", size), // first, since it decides which keys of the box are needed
    GROUP("Box and boundaries", box),
    GROUP("Physics", physics),
    GROUP("Units", units),
    GROUP("Scheme", scheme),
    GROUP("Time", schedule),
    GROUP("Files and restarts", files),
    GROUP("Slices, projections, spectra and the float32 file", images),
    GROUP("Devices and ranks", machine),
    {0},
};
