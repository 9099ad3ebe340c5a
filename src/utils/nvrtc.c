// Compiles for the GPU with NVRTC, which is loaded at run time.
#include "utils/compiled.h"
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct nvrtc_program *program;

static struct {
  int (*Version)(int *, int *);
  const char *(*GetErrorString)(int);
  int (*CreateProgram)(program *, const char *, const char *, int, const char *const *, const char *const *);
  int (*CompileProgram)(program, int, const char *const *);
  int (*GetProgramLogSize)(program, size_t *);
  int (*GetProgramLog)(program, char *);
  int (*GetCUBINSize)(program, size_t *);
  int (*GetCUBIN)(program, char *);
  int (*DestroyProgram)(program *);
} nvrtc;
static int major, minor;
static oco_error failure;

static const char *const options[] = {"--std=c++17", "--device-as-default-execution-space", "--fmad=false",
                                      "--no-source-include", "--pre-include=utils/dialect.cuh"};
static const char *const system_headers[] = {"float.h",  "limits.h", "math.h",  "stdbool.h",
                                             "stddef.h", "stdint.h", "stdlib.h"};
enum { OPTIONS = sizeof options / sizeof *options, SYSTEM_HEADERS = sizeof system_headers / sizeof *system_headers };

/// Prefers the version that the build found, on the loader's path and then where it was, to any other.
static void *open_library(void) {
  const struct {
    const char *folder;
    int version;
  } places[] = {{"", OCO_CUDA_MAJOR}, {OCO_CUDA_FOLDER "/", OCO_CUDA_MAJOR}, {"", 13}, {"", 12}};
  void *library = NULL;
  for (size_t i = 0; !library && i < sizeof places / sizeof *places; i++) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%slibnvrtc.so.%d", places[i].folder, places[i].version);
    library = dlopen(path, RTLD_NOW);
  }
  return library;
}

/// NVRTC seeks its second library on the loader's path only, but takes one that is loaded already.
static void load_builtins(void *library) {
  char folder[PATH_MAX], *path;
  if (dlinfo(library, RTLD_DI_ORIGIN, folder) != 0 ||
      asprintf(&path, "%s/libnvrtc-builtins.so.%d.%d", folder, major, minor) < 0)
    return;
  dlopen(path, RTLD_LAZY);
  free(path);
}

static void load(void) {
  if (!OCO_CUDA_MAJOR) {
    oco_fail(&failure, OCO_ERR_DEVICE, "Ocotillo was built without CUDA");
    return;
  }
  void *library = open_library();
  if (!library) {
    oco_fail(&failure, OCO_ERR_DEVICE,
             "CUDA's compiler libnvrtc.so.%d is neither on the loader's path (LD_LIBRARY_PATH) nor in '%s'",
             OCO_CUDA_MAJOR, OCO_CUDA_FOLDER);
    return;
  }
#define FIND(name) (*(void **)&nvrtc.name = dlsym(library, "nvrtc" #name))
  if (!(FIND(Version) && FIND(GetErrorString) && FIND(CreateProgram) && FIND(CompileProgram) &&
        FIND(GetProgramLogSize) && FIND(GetProgramLog) && FIND(GetCUBINSize) && FIND(GetCUBIN) &&
        FIND(DestroyProgram))) {
    oco_fail(&failure, OCO_ERR_DEVICE, "cannot use CUDA's compiler: %s", dlerror());
    return;
  }
  nvrtc.Version(&major, &minor);
  load_builtins(library);
}

oco_status oco_gpu_compiler_find(oco_error *err) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  if (failure.code != OCO_OK && err) *err = failure;
  return failure.code;
}

static int create(oco_source source, program *out) {
  const int count = oco_embedded_count + SYSTEM_HEADERS;
  const char *names[count], *texts[count];
  for (int i = 0; i < count; i++) {
    const bool embedded = i < oco_embedded_count;
    names[i] = embedded ? oco_embedded_files[i].name : system_headers[i - oco_embedded_count];
    texts[i] = embedded ? oco_embedded_files[i].text : "#include \"utils/system.cuh\"\n";
  }
  return nvrtc.CreateProgram(out, source.text, source.name, count, texts, names);
}

static oco_status explain(program failed, int result, const char *name, const char *architecture, oco_error *err) {
  size_t bytes = 0;
  if (failed) nvrtc.GetProgramLogSize(failed, &bytes);
  char *log = calloc(bytes + 1, 1);
  if (log && bytes) nvrtc.GetProgramLog(failed, log);
  oco_fail(err, OCO_ERR_COMPILE, "NVRTC %d.%d cannot compile '%s' for %s:\n%s", major, minor, name, architecture,
           log && *log ? log : nvrtc.GetErrorString(result));
  free(log);
  return OCO_ERR_COMPILE;
}

static oco_status compile(oco_source source, const void *architecture, oco_blob *out, oco_error *err) {
  const char *arguments[OPTIONS + 2] = {"--gpu-architecture", architecture};
  memcpy(arguments + 2, options, sizeof options);
  program made = NULL;
  int result = create(source, &made);
  if (result == 0) result = nvrtc.CompileProgram(made, OPTIONS + 2, arguments);
  if (result == 0) result = nvrtc.GetCUBINSize(made, &out->bytes);

  oco_status status = OCO_OK;
  if (result != 0)
    status = explain(made, result, source.name, architecture, err);
  else if ((out->data = malloc(out->bytes)))
    nvrtc.GetCUBIN(made, out->data);
  else
    status = oco_fail(err, OCO_ERR_MEMORY, "no memory for the code of '%s'", source.name);
  if (made) nvrtc.DestroyProgram(&made);
  return status;
}

oco_status oco_compile_gpu(oco_source source, int architecture, void **image, size_t *bytes, oco_error *err) {
  oco_blob blob = {0};
  oco_status status = oco_gpu_compiler_find(err);
  if (status == OCO_OK) {
    char name[16], target[256];
    snprintf(name, sizeof name, "sm_%d", architecture);
    int length = snprintf(target, sizeof target, "NVRTC %d.%d %s", major, minor, name);
    for (int i = 0; i < OPTIONS; i++) length += snprintf(target + length, sizeof target - length, " %s", options[i]);
    status = oco_compile_cached(source, target, compile, name, &blob, err);
  }
  *image = blob.data;
  *bytes = blob.bytes;
  return status;
}
