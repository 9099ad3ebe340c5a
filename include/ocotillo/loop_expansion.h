// What the macros of loop.h expand to. Programs use nothing here by name.
//
// A loop becomes its body as a function, a function that runs it along one row for the CPU, a description with the body
// as text for the GPU, and the function that the program calls. Each is made by one pass over the list of arguments.
#pragma once
#include <ocotillo/loop_body.h>
#include <ocotillo/status.h>

/// Text that is compiled for the GPU, and where it was written.
typedef struct {
  const char *text, *file;
  int line;
  bool cxx; ///< it is C++ already
} oco_passage;

#ifdef __cplusplus
#define OCO_IS_CXX_ true
#else
#define OCO_IS_CXX_ false
#endif
#define OCO_PASSAGE_(...)                                                                                              \
  { #__VA_ARGS__, __FILE__, __LINE__, OCO_IS_CXX_ }

typedef struct {
  oco_role role;
  const char *name;
  const char *type_name; ///< of a value
  oco_type type;         ///< of a view
  int reach;
} oco_loop_argument;

/// An argument as a row gets it: a view, a value, or the terms of a reduction from the row's first index on.
typedef struct {
  void *data;
  oco_layout layout;
} oco_operand;

typedef struct {
  int64_t first, end, j, k;
  bool unit; ///< all views have a stride of 1 along x
  const oco_frame *frame;
  const oco_operand *operands;
} oco_loop_row;

typedef struct {
  const char *name;
  oco_passage body;
  bool checked;
  int count;
  const oco_loop_argument *arguments;
  void (*run_row)(const oco_loop_row *row);
  struct oco_loop_kernel *kernels; ///< those compiled so far, which last as long as the process
} oco_loop;

struct oco_range;

/// `passed` points to each argument: a view, a value, a result or a passage.
OCO_API oco_status oco_loop_run(oco_loop *loop, const struct oco_range *range, void *const *passed, oco_error *err);

#ifdef _OPENMP
#define OCO_SIMD_ _Pragma("omp simd")
#else
#define OCO_SIMD_
#endif

#ifdef __clang__ // a body that cannot be vectorised is no mistake
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

// Rows get wide vectors where the processor has them, whatever the program was compiled for.
#if defined __x86_64__ && defined __GLIBC__ && !defined __AVX2__ && !defined __clang__ && !defined __CUDACC__
#define OCO_CLONED_ __attribute__((target_clones("avx2", "default")))
#else
#define OCO_CLONED_
#endif

#define OCO_UNUSED_ __attribute__((unused))
#define OCO_FUSED_ static inline __attribute__((always_inline))

// NOLINTBEGIN(bugprone-macro-parentheses): these build declarations

// The oco_in_TYPE or oco_out_TYPE for any name of a type.
#ifdef __cplusplus
#define OCO_VIEWS_FOR_(type)                                                                                           \
  oco_in_##type oco_in_for(type *);                                                                                    \
  oco_out_##type oco_out_for(type *)
OCO_VIEWS_FOR_(double);
OCO_VIEWS_FOR_(float);
OCO_VIEWS_FOR_(int32_t);
OCO_VIEWS_FOR_(int64_t);
#define OCO_VIEW_FOR_(access, type) decltype(oco_##access##_for((type *)0))
#else
#define OCO_VIEW_FOR_(access, type)                                                                                    \
  __typeof__(*_Generic((type)0, double                                                                                 \
                       : (oco_##access##_double *)0, float                                                             \
                       : (oco_##access##_float *)0, int32_t                                                            \
                       : (oco_##access##_int32_t *)0, int64_t                                                          \
                       : (oco_##access##_int64_t *)0))
#endif

// OCO_EACH_(pass, (a, b, ...)) is `pass a pass b ...`. A macro cannot call itself, so each step leaves the next one
// to a later scan, and there are enough scans for more arguments than a kernel can take.
#define OCO_EACH_(pass, list) OCO_SCAN3_(OCO_START_(pass, OCO_OPEN_ list, (end_, ), ))
#define OCO_OPEN_(...) __VA_ARGS__
#define OCO_START_(...) OCO_STEP_(__VA_ARGS__)
#define OCO_STEP_(pass, item, ...) pass item OCO_THEN_ item(pass, __VA_ARGS__)
#define OCO_THEN_(kind, ...) OCO_THEN_##kind
#define OCO_THEN_view_ OCO_LATER_
#define OCO_THEN_value_ OCO_LATER_
#define OCO_THEN_result_ OCO_LATER_
#define OCO_THEN_text_ OCO_LATER_
#define OCO_THEN_end_(...)
#define OCO_LATER_ OCO_RESUME_ OCO_NOTHING_()()
#define OCO_NOTHING_()
#define OCO_RESUME_() OCO_STEP_
#define OCO_SCAN3_(...) OCO_SCAN2_(OCO_SCAN2_(OCO_SCAN2_(OCO_SCAN2_(OCO_SCAN2_(__VA_ARGS__)))))
#define OCO_SCAN2_(...) OCO_SCAN1_(OCO_SCAN1_(OCO_SCAN1_(OCO_SCAN1_(OCO_SCAN1_(__VA_ARGS__)))))
#define OCO_SCAN1_(...) OCO_SCAN0_(OCO_SCAN0_(OCO_SCAN0_(__VA_ARGS__)))
#define OCO_SCAN0_(...) __VA_ARGS__

// The parameters of the body.
#define OCO_SEEN_(kind, ...) OCO_SEEN_##kind(__VA_ARGS__)
#define OCO_SEEN_view_(name, role, access, type, reach) , const OCO_VIEW_FOR_(access, type) name OCO_UNUSED_
#define OCO_SEEN_value_(name, type) , type const name OCO_UNUSED_
#define OCO_SEEN_result_(name, role) , double *const name
#define OCO_SEEN_text_(name)
#define OCO_SEEN_end_()

// A row's own copies of its operands, which no store in the body can change.
#define OCO_HELD_(kind, ...) OCO_HELD_##kind(__VA_ARGS__) oco_next++;
#define OCO_HELD_view_(name, role, access, type, reach)                                                                \
  const OCO_VIEW_FOR_(access, type) name = {(type *)oco_next->data, oco_layout_known(oco_next->layout, oco_unit)};
#define OCO_HELD_value_(name, type) type const name = *(type *)oco_next->data;
#define OCO_HELD_result_(name, role) double *const name = (double *)oco_next->data;
#define OCO_HELD_text_(name)
#define OCO_HELD_end_()

// What the row hands to the body.
#define OCO_HANDED_(kind, ...) OCO_HANDED_##kind(__VA_ARGS__)
#define OCO_HANDED_view_(name, ...) , name
#define OCO_HANDED_value_(name, type) , name
#define OCO_HANDED_result_(name, role) , name + (i - oco_span.first)
#define OCO_HANDED_text_(name)
#define OCO_HANDED_end_()

// The description of each argument.
#define OCO_LISTED_(kind, ...) OCO_LISTED_##kind(__VA_ARGS__)
#define OCO_LISTED_view_(name, role, access, type, reach) {role, #name, "", OCO_TYPE_OF_(type), reach},
#define OCO_LISTED_value_(name, type) {OCO_ROLE_VALUE, #name, #type, OCO_DOUBLE, 0},
#define OCO_LISTED_result_(name, role) {role, #name, "", OCO_DOUBLE, 0},
#define OCO_LISTED_text_(name) {OCO_ROLE_TEXT, #name, "", OCO_DOUBLE, 0},
#define OCO_LISTED_end_()

// The parameters of the function that the program calls.
#define OCO_TAKEN_(kind, ...) OCO_TAKEN_##kind(__VA_ARGS__)
#define OCO_TAKEN_view_(name, ...) oco_view name,
#define OCO_TAKEN_value_(name, type) type name,
#define OCO_TAKEN_result_(name, role) double *name,
#define OCO_TAKEN_text_(name)
#define OCO_TAKEN_end_()

// What that function passes to the library.
#define OCO_PASSED_(kind, ...) OCO_PASSED_##kind(__VA_ARGS__)
#define OCO_PASSED_view_(name, ...) &name,
#define OCO_PASSED_value_(name, type) (void *)&name,
#define OCO_PASSED_result_(name, role) name,
#define OCO_PASSED_text_(name) (void *)&oco_shared_##name,
#define OCO_PASSED_end_()

// clang-format off
#define OCO_DEFINE_LOOP_(name, arguments, ...)                                                                         \
  OCO_FUSED_ void oco_body_##name(const int64_t i OCO_UNUSED_, const int64_t j OCO_UNUSED_,                            \
                                  const int64_t k OCO_UNUSED_,                                                         \
                                  const oco_site at OCO_UNUSED_ OCO_EACH_(OCO_SEEN_, arguments)) {                     \
    __VA_ARGS__                                                                                                        \
  }                                                                                                                    \
  OCO_FUSED_ void oco_along_##name(const oco_loop_row oco_span, const bool oco_unit OCO_UNUSED_) {                     \
    const oco_frame oco_origin = *oco_span.frame;                                                                      \
    const oco_operand *oco_next OCO_UNUSED_ = oco_span.operands;                                                       \
    OCO_EACH_(OCO_HELD_, arguments)                                                                                    \
    OCO_SIMD_                                                                                                          \
    for (int64_t i = oco_span.first; i < oco_span.end; i++)                                                            \
      oco_body_##name(i, oco_span.j, oco_span.k,                                                                       \
                      oco_frame_site(oco_origin, i, oco_span.j, oco_span.k) OCO_EACH_(OCO_HANDED_, arguments));        \
  }                                                                                                                    \
  OCO_CLONED_ static void oco_row_##name(const oco_loop_row *oco_span) {                                               \
    if (oco_span->unit) oco_along_##name(*oco_span, true);                                                             \
    else oco_along_##name(*oco_span, false);                                                                           \
  }                                                                                                                    \
  OCO_UNUSED_ static oco_status name(oco_range oco_where, OCO_EACH_(OCO_TAKEN_, arguments) oco_error *oco_err) {       \
    static const oco_loop_argument oco_list[] = {OCO_EACH_(OCO_LISTED_, arguments)};                                   \
    static oco_loop oco_this = {#name, OCO_PASSAGE_(__VA_ARGS__), OCO_IS_CHECKED_,                            \
                                sizeof oco_list / sizeof *oco_list, oco_list, oco_row_##name, NULL};                   \
    void *const oco_passed[] = {OCO_EACH_(OCO_PASSED_, arguments)};                                                    \
    return oco_loop_run(&oco_this, &oco_where, oco_passed, oco_err);                                                   \
  }                                                                                                                    \
  struct oco_range /* takes the semicolon */

#define OCO_DEFINE_SHARED_(name, ...)                                                                                  \
  __VA_ARGS__                                                                                                          \
  OCO_UNUSED_ static const oco_passage oco_shared_##name = OCO_PASSAGE_(__VA_ARGS__)
// clang-format on

// NOLINTEND(bugprone-macro-parentheses)
