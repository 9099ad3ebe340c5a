// Fortran arrays as views, through the standard C descriptor.
#include <ISO_Fortran_binding.h>
#include <ocotillo/field.h>

enum { TYPES = 4 };
static const CFI_type_t fortran_types[TYPES] = {CFI_type_double, CFI_type_float, CFI_type_int32_t, CFI_type_int64_t};
static const char *const type_names[TYPES] = {"real(c_double)", "real(c_float)", "integer(c_int32_t)",
                                              "integer(c_int64_t)"};

static oco_status describe(const CFI_cdesc_t *array, oco_view *out, oco_error *err) {
  int type = 0;
  while (type < TYPES && fortran_types[type] != array->type) type++;
  if (type == TYPES) return oco_fail(err, OCO_ERR_INPUT, "an array must hold reals or integers of 4 or 8 bytes");
  if (array->rank < 1 || array->rank > 3)
    return oco_fail(err, OCO_ERR_INPUT, "the array has rank %d, but a view has rank 1 to 3", array->rank);

  *out = oco_view_of(array->base_addr, type, oco_space_of(array->base_addr), 1, 1, 1);
  out->rank = (int)array->rank;
  const CFI_index_t size = (CFI_index_t)array->elem_len;
  for (int axis = 0; axis < out->rank; axis++) {
    const CFI_dim_t dim = array->dim[axis];
    if (dim.extent < 0) return oco_fail(err, OCO_ERR_INPUT, "the array is of assumed size: pass a section of it");
    if (dim.sm % size) return oco_fail(err, OCO_ERR_INPUT, "the array's strides are not whole elements");
    out->box.hi[axis] = dim.extent;
    out->stride[axis] = dim.sm / size;
  }
  return OCO_OK;
}

/// The module's oco_view_of. `rank`, `type` and `backend` are what the caller requires, or NULL.
oco_status oco_fortran_view_of(const CFI_cdesc_t *array, oco_view *out, oco_error *err, const int *rank,
                               const int *type, const int *backend) {
  oco_view view = *out = (oco_view){0};
  const oco_status status = describe(array, &view, err);
  if (status != OCO_OK) return status;
  if (rank && *rank != view.rank)
    return oco_fail(err, OCO_ERR_INPUT, "the array has rank %d, but rank %d is needed", view.rank, *rank);
  if (type && *type != (int)view.type)
    return oco_fail(err, OCO_ERR_INPUT, "the array is %s, but %s is needed", type_names[view.type],
                    (unsigned)*type < TYPES ? type_names[*type] : "an unknown type");
  if (backend && *backend == OCO_BACKEND_GPU && (view.space == OCO_HOST || view.space == OCO_PINNED))
    return oco_fail(err, OCO_ERR_INPUT, "the array is in host memory, but the GPU needs one in device memory");
  if (backend && *backend == OCO_BACKEND_CPU && view.space == OCO_DEVICE)
    return oco_fail(err, OCO_ERR_INPUT, "the array is in device memory, but the CPU needs one in host memory");
  *out = view;
  return OCO_OK;
}

/// Gives the start of a field's memory and its shape there, padding included, if it holds `type`.
oco_status oco_fortran_storage(const oco_field *field, int type, void **first, int64_t shape[4], oco_error *err) {
  const oco_view view = oco_field_view(field, 0);
  if (type != (int)view.type)
    return oco_fail(err, OCO_ERR_INPUT, "the pointer is %s, but the field is %s", type_names[type],
                    type_names[view.type]);
  *first = oco_view_sub(view, view.box).data;
  shape[0] = view.stride[1];
  shape[1] = view.stride[2] / view.stride[1];
  shape[2] = oco_box_extent(view.box, 2);
  shape[3] = oco_field_get_options(field)->variables;
  if (shape[3] > 1)
    shape[2] =
        ((char *)oco_field_view(field, 1).data - (char *)view.data) / (int64_t)oco_type_size(type) / view.stride[2];
  return OCO_OK;
}
