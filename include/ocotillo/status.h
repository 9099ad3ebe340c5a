// How calls fail. The library reports; it never prints, exits or aborts.
#pragma once
#include <mpi.h>
#include <ocotillo/base.h>

typedef enum {
  OCO_OK,
  OCO_ERR_INPUT,   ///< an argument, a key or a file's content is wrong
  OCO_ERR_MEMORY,  ///< an allocation failed, or would
  OCO_ERR_IO,      ///< a file could not be read or written
  OCO_ERR_DEVICE,  ///< the GPU is missing or has failed
  OCO_ERR_COMPILE, ///< text compiled at run time has an error
  OCO_ERR_STATE,   ///< the fluid is no longer physical
} oco_status;

/// The caller supplies one as a call's last argument, or NULL. It is written only on failure.
typedef struct {
  oco_status code;
  char message[4096];
} oco_error;

/// Writes a printf-style message to `err` and returns `code`.
OCO_API oco_status oco_fail(oco_error *err, oco_status code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/// Gives every rank the code and message of the lowest rank that failed, or OCO_OK. Collective.
OCO_API oco_status oco_agree(MPI_Comm comm, oco_status status, oco_error *err);
