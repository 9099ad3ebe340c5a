// Compiled kernels, loaded on this process's GPU. An oco_module is the driver's own handle.
#include "utils/compiled.h"
#include "utils/driver.h"
#include <ocotillo/ranks.h>
#include <stdlib.h>

oco_status oco_module_load(const void *image, oco_module **out, oco_error *err) {
  *out = NULL;
  return OCO_GPU_CALL("load kernels, as happens if its driver is older than NVRTC", err, cuModuleLoadData(out, image));
}

oco_status oco_module_create(MPI_Comm comm, oco_source source, oco_module **out, oco_error *err) {
  *out = NULL;
  const int architecture = oco_gpu_traits_of_device().architecture;
  MPI_Comm alike;
  MPI_Comm_split(comm, architecture, 0, &alike);

  oco_blob image = {0};
  oco_status status = oco_gpu_enter(err);
  if (status == OCO_OK && oco_rank(alike) == 0)
    status = oco_compile_gpu(source, architecture, &image.data, &image.bytes, err);
  status = oco_blob_share(alike, status, &image, err);
  MPI_Comm_free(&alike);
  if (status == OCO_OK) status = oco_module_load(image.data, out, err);
  free(image.data);

  status = oco_agree(comm, status, err);
  if (status != OCO_OK) {
    oco_module_destroy(*out);
    *out = NULL;
  }
  return status;
}

void oco_module_destroy(oco_module *module) {
  if (!module || oco_gpu_enter(NULL) != OCO_OK) return;
  oco_driver.cuCtxSynchronize(); // its kernels may still be queued
  oco_driver.cuModuleUnload(module);
}

oco_status oco_module_kernel(oco_module *module, const char *name, unsigned shared, oco_kernel *out, oco_error *err) {
  const int limit = DRIVER_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  int allowed = 0;
  *out = NULL;
  oco_status status = OCO_GPU_CALL("find it", err, cuModuleGetFunction(out, module, name));
  if (status == OCO_OK) status = OCO_GPU_CALL("describe it", err, cuFuncGetAttribute(&allowed, limit, *out));
  if (status == OCO_OK && shared > (unsigned)allowed)
    status = OCO_GPU_CALL("give it enough shared memory", err, cuFuncSetAttribute(*out, limit, (int)shared));
  return status == OCO_OK || !err ? status : oco_fail(err, status, "kernel %s: %s", name, err->message);
}
