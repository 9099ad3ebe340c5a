// Stands in for the header, as it does under NVRTC.
#include "utils/system.cuh"
