// The program's subcommands. Each is one file that defines a cli_command, and one line in the table of main.c.
#pragma once
#include <getopt.h>
#include <ocotillo/status.h>

enum {
  CLI_FAILED = 1,
  CLI_USAGE = 2,    ///< the command line is wrong
  CLI_STOPPED = 75, ///< the run has left a checkpoint, and is not finished
};

/// `main` answers --help and --version for every command, and checks that its output was written.
typedef struct {
  const char *name;
  const char *arguments; ///< as the usage line shows them
  const char *summary;   ///< one line
  const char *details;   ///< the rest of its help, such as the options, ending in a newline; or NULL
  bool parallel;         ///< whether `main` starts and ends MPI around it
  /// argv[0] is the command's name, as getopt_long expects. Returns the exit status.
  int (*run)(int argc, char **argv);
} cli_command;

extern const cli_command cli_run, cli_check, cli_keys, cli_info, cli_diff, cli_concat, cli_devices, cli_stream;

/// The oco_wall_time at which the program started.
extern double cli_launch_time;

/// Whether this process prints: it is rank 0, or MPI is not in use.
bool cli_speaks(void);

/// Prints an error on which all ranks agree, once, to standard error. Returns CLI_FAILED.
int cli_report(const oco_error *err);

/// Prints what is wrong with the command line, and the command's usage line. Returns CLI_USAGE.
int cli_misuse(const cli_command *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// As getopt_long, but an unknown option or a missing value is printed as a misuse, and gives '?'. `letters` must start
/// with a colon.
int cli_next_option(const cli_command *command, int argc, char **argv, const char *letters,
                    const struct option *options);
