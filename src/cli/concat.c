// ocotillo concat: a snapshot in one file, or a series for ParaView and VisIt.
#include "cli/commands.h"
#include "io/join.h"
#include "io/particle_columns.h"
#include <unistd.h>

typedef struct {
  const char *output;
  bool xdmf, force, compress;
} request;

static oco_status check_free(const char *path, oco_error *err) {
  if (access(path, F_OK) != 0) return OCO_OK;
  return oco_fail(err, OCO_ERR_IO, "'%s' exists; --force replaces it", path);
}

/// Readers tell a kind of particle by its file's name, and take parts before a joined file.
static oco_status check_particle_target(const request *r, const oco_particle_columns *columns, int kind,
                                        const char *target, oco_error *err) {
  const oco_path own = oco_path_of_part(columns->files->path.text, 0), there = oco_path_of_part(target, 0);
  if (oco_kind_of_particle_file(target) != kind)
    return oco_fail(err, OCO_ERR_INPUT,
                    "cannot write '%s': the names of files of tracers, and no others, end in _tracers.h5", target);
  if (access(there.text, F_OK) == 0 && !oco_path_is_same_file(own.text, there.text))
    return oco_fail(err, OCO_ERR_IO, "cannot write '%s': readers would take '%s' in its place", target, there.text);
  return r->force ? OCO_OK : check_free(target, err);
}

static oco_status join_one(const request *r, const char *path, oco_error *err) {
  oco_snapshot *snapshot;
  oco_particle_columns columns[OCO_PARTICLE_FILE_KINDS] = {0};
  oco_path targets[OCO_PARTICLE_FILE_KINDS];
  oco_status status = oco_output_open(MPI_COMM_SELF, path, &snapshot, err);
  for (int kind = 0; kind < OCO_PARTICLE_FILE_KINDS && status == OCO_OK; kind++) {
    targets[kind] = snapshot->is_of_particles ? oco_path_of("%s", r->output) : oco_particles_beside(r->output, kind);
    status = oco_columns_open(snapshot, kind, &columns[kind], err);
    if (status == OCO_OK && columns[kind].files)
      status = check_particle_target(r, &columns[kind], kind, targets[kind].text, err);
  }
  for (int kind = 0; kind < OCO_PARTICLE_FILE_KINDS; kind++) {
    if (status == OCO_OK && columns[kind].files) status = oco_path_prepare(targets[kind].text, err);
    if (status == OCO_OK && columns[kind].files)
      status = oco_columns_join(&columns[kind], targets[kind].text, r->compress, err);
    oco_columns_close(&columns[kind]);
  }
  if (status == OCO_OK && !snapshot->is_of_particles) status = oco_join(snapshot, r->output, r->compress, err);
  oco_snapshot_close(snapshot);
  return status;
}

static oco_status join_series(const request *r, char **paths, int count, oco_error *err) {
  const oco_path data = oco_xdmf_data_path(r->output);
  oco_series series = {0};
  oco_status status = r->force ? OCO_OK : check_free(data.text, err);
  for (int i = 0; i < count && status == OCO_OK; i++) status = oco_series_add(&series, paths[i], err);
  if (status == OCO_OK) status = oco_join_as_xdmf(&series, r->output, err);
  oco_series_free(&series);
  return status;
}

static int run(int argc, char **argv) {
  static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                          {"xdmf", no_argument, NULL, 'x'},
                                          {"force", no_argument, NULL, 'f'},
                                          {"compress", no_argument, NULL, 'c'},
                                          {0}};
  request r = {0};
  for (int option; (option = cli_next_option(&cli_concat, argc, argv, ":o:", options)) != -1;) {
    if (option == '?') return CLI_USAGE;
    if (option == 'o') r.output = optarg;
    r.xdmf |= option == 'x';
    r.force |= option == 'f';
    r.compress |= option == 'c';
  }
  const int count = argc - optind;
  if (count < 1) return cli_misuse(&cli_concat, "name a snapshot");
  if (!r.output || !*r.output) return cli_misuse(&cli_concat, "name the file to write, with -o");
  if (count > 1 && !r.xdmf) return cli_misuse(&cli_concat, "only --xdmf takes more than one snapshot");
  if (r.compress && r.xdmf) return cli_misuse(&cli_concat, "--compress does not go with --xdmf");
  if (!cli_speaks()) return 0;

  oco_error err;
  oco_status status = r.force ? OCO_OK : check_free(r.output, &err);
  if (status == OCO_OK)
    status = r.xdmf ? join_series(&r, argv + optind, count, &err) : join_one(&r, argv[optind], &err);
  return status == OCO_OK ? 0 : cli_report(&err);
}

const cli_command cli_concat = {
    .name = "concat",
    .arguments = "[--xdmf | --compress] [--force] SNAPSHOT... -o FILE",
    .summary = "Join a snapshot's parts in one file, or copy a series for ParaView and VisIt",
    .details = "  -o, --output FILE  the file to write\n"
               "  --xdmf             write FILE as XDMF, with its arrays in FILE.h5. A run's output folder stands\n"
               "                     for all its snapshots\n"
               "  --compress         compress the joined file, without loss\n"
               "  --force            replace a file that exists\n",
    .parallel = true,
    .run = run};
