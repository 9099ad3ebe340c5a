#include "products/products.h"
#include <stdlib.h>

oco_status oco_submit_product(oco_writer *writer, oco_product_place place, const char *kind, oco_output output,
                              oco_error *err) {
  char *path = oco_product_path(place.outdir, place.flat, place.number, kind);
  oco_status status = path ? OCO_OK : oco_fail(err, OCO_ERR_MEMORY, "no memory for the name of an output");
  status = oco_agree(oco_grid_comm(oco_writer_grid(writer)), status, err);
  output.path = path;
  if (status == OCO_OK) status = oco_writer_submit(writer, &output, err);
  free(path);
  return status;
}
