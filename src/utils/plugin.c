// C text compiled for the host, and loaded into this process.
#include "utils/compiled.h"
#include "utils/files.h"
#include <dlfcn.h>
#include <errno.h>
#include <ocotillo/ranks.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct oco_plugin {
  void *library;
  int file; ///< stays open, since the loader would take another file under its number for this one
};

/// Loads from memory, so that a rank needs no folder that it can write to and run code from.
static oco_status load(const char *name, oco_blob code, oco_plugin **out, oco_error *err) {
  oco_plugin *plugin = *out = calloc(1, sizeof *plugin);
  if (!plugin) return oco_fail(err, OCO_ERR_MEMORY, "no memory to load '%s'", name);
  plugin->file = memfd_create("ocotillo-plugin", MFD_CLOEXEC);
  if (plugin->file < 0 || !oco_write_all(plugin->file, code.data, code.bytes))
    return oco_fail(err, OCO_ERR_IO, "cannot load '%s': %s", name, strerror(errno));
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", plugin->file);
  plugin->library = dlopen(path, RTLD_NOW);
  return plugin->library ? OCO_OK : oco_fail(err, OCO_ERR_COMPILE, "cannot load '%s': %s", name, dlerror());
}

oco_status oco_plugin_create(MPI_Comm comm, oco_source source, oco_plugin **out, oco_error *err) {
  *out = NULL;
  oco_blob code = {0};
  oco_status status =
      oco_blob_share(comm, oco_rank(comm) == 0 ? oco_compile_host(source, &code, err) : OCO_OK, &code, err);
  if (status == OCO_OK) status = oco_agree(comm, load(source.name, code, out, err), err);
  free(code.data);
  if (status != OCO_OK) {
    oco_plugin_destroy(*out);
    *out = NULL;
  }
  return status;
}

void oco_plugin_destroy(oco_plugin *plugin) {
  if (!plugin) return;
  if (plugin->library) dlclose(plugin->library);
  if (plugin->file >= 0) close(plugin->file);
  free(plugin);
}

void *oco_plugin_symbol(const oco_plugin *plugin, const char *name) {
  // dlsym also searches the C library, where `gamma` and `step` are taken.
  void *symbol = dlsym(plugin->library, name), *own = NULL, *holder = NULL;
  Dl_info about;
  dlinfo(plugin->library, RTLD_DI_LINKMAP, &own);
  return symbol && dladdr1(symbol, &about, &holder, RTLD_DL_LINKMAP) && holder == own ? symbol : NULL;
}
