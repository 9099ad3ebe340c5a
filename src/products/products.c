#include "products/products.h"

oco_status oco_submit_product(oco_writer *writer, oco_product_place place, const char *kind, oco_output output,
                              oco_error *err) {
  const oco_path path = oco_product_path(place.outdir, place.flat, place.number, kind);
  output.path = path.text;
  return oco_writer_submit(writer, &output, err);
}
