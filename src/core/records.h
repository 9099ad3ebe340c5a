// The records of the steps that are queued, a slot each, and their way between the backend, the host and the ranks.
#pragma once
#include "core/state.h"

/// The most steps that are queued on a GPU before the host looks at them.
enum { OCO_QUEUE = 64 };

oco_status oco_records_create(oco_state *state, oco_error *err);
void oco_records_destroy(oco_state *state);
double oco_records_bytes(const oco_geometry *geometry, const oco_fluid_options *options);

/// The host's copies. A slot has a sum for each total.
oco_record *oco_record_in(const oco_state *state, int slot);
oco_exact_sum *oco_sums_in(const oco_state *state, int slot);

/// Makes the record in `slot` the one in hand, for a step from `from` to `to`.
void oco_take_slot(oco_state *state, int slot, oco_field *from, oco_field *to);

/// Clears slot 0 and takes it for work on the present state, between steps. That is then both `old` and `next`.
void oco_take_idle_slot(oco_state *state, bool with_sums);

/// A split step is never queued behind another, so its packages can use this slot. They take it, with a fresh record,
/// queue their work, and await it, which is collective. If that work stands, they keep its sums for the step's totals.
/// A fault or an invalid cell that they leave in the record ends the run. The maxima before OCO_INVALID_CELL are
/// theirs.
enum { OCO_SIDE_SLOT = 1 };
void oco_take_side_slot(oco_state *state, oco_tick tick, oco_field *from, oco_field *to);
oco_status oco_await_side_slot(oco_state *state, oco_error *err);
bool oco_side_slot_failed(const oco_state *state);
void oco_keep_side_sums(oco_state *state);
oco_exact_sum *oco_kept_sums(const oco_state *state);

/// Empties the maxima and the calls for repair in `count` records from `first`, and hands them to the backend. Their
/// sums are emptied only if `with_sums`.
void oco_clear_records(oco_state *state, int first, int count, bool with_sums);

/// Waits for the backend, and brings those records to the host. A rank in trouble first abandons a queued transport, so
/// that no rank waits for it.
void oco_fetch_records(oco_state *state, int first, int count, bool with_sums);

/// The first reduction makes the host wait while the ranks connect, so it belongs to the set-up. Collective.
oco_status oco_connect_for_reductions(oco_state *state, oco_error *err);

/// Where the state `queues_reductions`: queues that of the record in hand. A rank in trouble leaves it out, so that the
/// step completes on no rank.
void oco_queue_reduction(oco_state *state);

/// Makes the host's record one that adds nothing to a reduction.
void oco_forget_record(oco_state *state, int slot);

/// The host's reduction: gives all ranks the largest of each number in a record and of `*request`, which may be NULL,
/// or else the trouble that any has had. Collective.
oco_status oco_agree_on_record(oco_state *state, int slot, int *request, oco_error *err);

/// Takes in what a step or an assessment has found.
void oco_widen_extremes(oco_state *state, const oco_record *record);
