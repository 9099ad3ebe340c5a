// Refuses views that cannot be used.
#pragma once
#include <ocotillo/status.h>
#include <ocotillo/view.h>

/// What is wrong with the view in itself, as words that follow its name; or NULL.
const char *oco_view_flaw(oco_view view);

const char *oco_type_name(oco_type type);

typedef struct {
  char text[160];
} oco_box_text;

/// Such as "[0, 8) x [-1, 5) x [0, 1)".
oco_box_text oco_box_describe(oco_box box);
