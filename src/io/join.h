// Copies of a snapshot in one file. They are made block by block, in bounded memory, and named only once whole.
#pragma once
#include "io/reader.h"
#include "io/series.h"

/// All arrays, in 3D, and all attributes. The copy is a snapshot itself.
oco_status oco_join(const oco_snapshot *snapshot, const char *path, int compression, oco_error *err);

/// A time series for ParaView and VisIt: XML at `path`, and the arrays in the file that oco_xdmf_data_path names, with
/// x fastest and face values averaged to the cells.
oco_status oco_join_as_xdmf(const oco_series *series, const char *path, oco_error *err);
oco_path oco_xdmf_data_path(const char *path);
