#include "cli/commands.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

double cli_launch_time;

bool cli_speaks(void) {
  int started, rank = 0;
  MPI_Initialized(&started);
  if (started) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

int cli_report(const oco_error *err) {
  fflush(stdout);
  if (cli_speaks()) fprintf(stderr, "ocotillo: %s\n", err->message);
  return CLI_FAILED;
}

int cli_misuse(const cli_command *command, const char *format, ...) {
  if (!cli_speaks()) return CLI_USAGE;
  va_list arguments;
  va_start(arguments, format);
  fputs("ocotillo: ", stderr);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fprintf(stderr, "\nusage: ocotillo %s %s\n", command->name, command->arguments);
  return CLI_USAGE;
}

int cli_next_option(const cli_command *command, int argc, char **argv, const char *letters,
                    const struct option *options) {
  const int option = getopt_long(argc, argv, letters, options, NULL);
  if (option != '?' && option != ':') return option;
  const char *word = argv[optind - 1], letter[] = {'-', (char)optopt, 0};
  if (optopt && strncmp(word, "--", 2) != 0) word = letter; // optind stays on a group of letters until its last
  cli_misuse(command, option == '?' ? "unknown option '%s'" : "%s needs a value", word);
  return '?';
}
