// `ocotillo FILE`: runs a simulation.
#include "cli/commands.h"

static int run(int argc, char **argv) { return cli_misuse(&cli_run, "cannot run '%s' yet", argv[argc - 1]); }

const cli_command cli_run = {
    .name = "run", .arguments = "FILE [key=value ...]", .summary = "Run a simulation", .parallel = true, .run = run};
