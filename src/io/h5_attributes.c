// Attributes between a list and the root of a file.
#include "io/h5.h"
#include <stdlib.h>

enum { MOST_ATTRIBUTES = 4096, MOST_ATTRIBUTE_BYTES = 1 << 28 };

static hid_t text_type(oco_h5 *file) {
  const hid_t type = oco_h5_check(file, H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

static bool within_limits(oco_h5 *file, int count, double bytes) {
  if (file->status == OCO_OK && (count > MOST_ATTRIBUTES || bytes > MOST_ATTRIBUTE_BYTES))
    file->status =
        oco_fail(file->err, OCO_ERR_INPUT, "the attributes of '%s' pass the limit of %d, or of %d bytes in all",
                 file->path, MOST_ATTRIBUTES, MOST_ATTRIBUTE_BYTES);
  return file->status == OCO_OK;
}

static void check_memory(oco_h5 *file, const oco_attributes *list) {
  if (file->status == OCO_OK && list->failed)
    file->status = oco_fail(file->err, OCO_ERR_MEMORY, "no memory for the attributes of '%s'", file->path);
}

void oco_h5_write_attributes(oco_h5 *file, const oco_attributes *list) {
  check_memory(file, list);
  const hid_t text = text_type(file);
  oco_attribute attribute;
  int count = 0;
  for (size_t place = 0; oco_attributes_next(list, &place, &attribute) && within_limits(file, ++count, place);) {
    const hsize_t length = attribute.text ? 1 : attribute.count; // always an array, since Cholla's readers index it
    const hid_t type = attribute.text ? text : oco_h5_type(attribute.type);
    const hid_t space = oco_h5_check(file, H5Screate_simple(1, &length, NULL));
    const hid_t id = oco_h5_check(file, H5Acreate2(file->id, attribute.name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    oco_h5_check(file, H5Awrite(id, type, attribute.text ? &attribute.text : attribute.values));
    oco_h5_release(file, id);
    oco_h5_release(file, space);
  }
  oco_h5_release(file, text);
}

typedef struct {
  oco_h5 *file;
  oco_attributes *list;
  int count;
} reading;

/// Reads an attribute as `type` into memory that the caller frees, with a zero byte after it. NULL on failure.
static void *read_values(reading *r, hid_t id, hid_t type, hssize_t count) {
  const double bytes = (double)count * (double)H5Tget_size(type);
  if (!within_limits(r->file, r->count, (double)r->list->size + bytes)) return NULL;
  void *values = calloc((size_t)bytes + 1, 1);
  r->list->failed |= !values;
  if (values && oco_h5_check(r->file, H5Aread(id, type, values)) >= 0) return values;
  free(values);
  return NULL;
}

static void read_text(reading *r, const char *name, hid_t id, hid_t stored) {
  void *value = read_values(r, id, stored, 1);
  if (value && H5Tis_variable_str(stored) > 0) {
    char *text = *(char **)value;
    oco_attributes_put_text(r->list, name, text ? text : "");
    H5free_memory(text);
  } else {
    oco_attributes_put_text(r->list, name, value);
  }
  free(value);
}

static void read_numbers(reading *r, const char *name, hid_t id, oco_type type, hssize_t count) {
  void *values = read_values(r, id, oco_h5_type(type), count);
  if (values)
    oco_attributes_put(r->list, (oco_attribute){.name = name, .values = values, .type = type, .count = (int)count});
  free(values);
}

static herr_t read_attribute(hid_t root, const char *name, const H5A_info_t *about, void *context) {
  (void)about;
  reading *r = context;
  const hid_t id = oco_h5_check(r->file, H5Aopen(root, name, H5P_DEFAULT));
  const hid_t stored = oco_h5_check(r->file, H5Aget_type(id)), space = oco_h5_check(r->file, H5Aget_space(id));
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  oco_type type;
  r->count++;
  if (count == 1 && H5Tget_class(stored) == H5T_STRING)
    read_text(r, name, id, stored);
  else if (count > 0 && oco_h5_type_of(stored, &type))
    read_numbers(r, name, id, type, count);
  oco_h5_release(r->file, space);
  oco_h5_release(r->file, stored);
  oco_h5_release(r->file, id);
  return r->file->status != OCO_OK;
}

void oco_h5_read_attributes(oco_h5 *file, oco_attributes *list) {
  reading r = {file, list, 0};
  oco_h5_check(file, H5Aiterate2(file->id, H5_INDEX_NAME, H5_ITER_INC, NULL, read_attribute, &r));
  check_memory(file, list);
}
