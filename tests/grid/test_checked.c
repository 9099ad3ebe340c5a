#define OCO_CHECKED
#include "arrays.h"
#include "utils/gpu.h"
#include <criterion/redirect.h>
#include <sys/wait.h>
#include <unistd.h>

OCO_LOOP(shift, (OCO_IN(double, from), OCO_OUT(double, to), OCO_VALUE(int, by)),
         OCO_AT(to, i + by, j) = OCO_AT(from, i, j););

SPACE_TEST(checked, a_loop_reports_a_bad_index_and_touches_nothing_there) {
  oco_error err;
  const oco_view from = new_labelled_array(space, 4, 1, 1);
  oco_view all = new_array(OCO_DOUBLE, space, 6, 1, 1);
  const oco_view to = oco_view_sub(all, (oco_box){{1, 0, 0}, {5, 1, 1}});
  EXPECT_REFUSAL(shift(oco_flat(4), from, to, -1, &err), "'to' has no index (-1, 0, 0): its extent is [0, 4) x");
  EXPECT_REFUSAL(shift(oco_flat(4), from, to, 1, &err), "'to' has no index (4, 0, 0)");
  REQUIRE_OK(shift(oco_flat(4), from, to, 0, &err));
  all = moved(all, OCO_HOST);
  cr_expect_arr_eq(all.data, ((double[]){0, 1, 2, 3, 4, 0}), 6 * sizeof(double));
  oco_free(all.data), oco_free(from.data);
}

Test(checked, so_does_a_loop_on_the_gpu, .init = start_mpi, .fini = end_mpi) {
  require_gpu();
  a_loop_reports_a_bad_index_and_touches_nothing_there(OCO_DEVICE);
}

Test(checked, an_element_outside_a_view_aborts_with_its_index_and_the_extent) {
  int ends[2], status;
  cr_assert_eq(pipe(ends), 0);
  if (fork() == 0) {
    static volatile double values[6];
    const oco_view view = oco_view_of((void *)values, OCO_DOUBLE, OCO_HOST, 3, 2, 1);
    dup2(ends[1], STDERR_FILENO);
    OCO_ELEMENT(double, view, 2, 1, 0) = 1;
    OCO_ELEMENT(double, view, 2, (int64_t)values[0] - 1, 0) = 1;
    _exit(0);
  }
  close(ends[1]);
  wait(&status);
  char message[512] = {0};
  cr_expect_gt(read(ends[0], message, sizeof message - 1), 0);
  cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  cr_expect(strstr(message, "test_checked.c:") && strstr(message, "index -1 on axis 1 is outside the extent [0, 2)"),
            "%s", message);
}

Test(checked, on_the_gpu_it_traps_with_the_same_message, .init = start_mpi, .fini = end_mpi) {
  require_gpu();
  oco_error err;
  oco_module *module;
  oco_kernel kernel;
  const oco_source source = {"poke.cu", "#define OCO_CHECKED\n#include <ocotillo/view.h>\n"
                                        "extern \"C\" __global__ void poke(oco_view v) {\n"
                                        "  OCO_ELEMENT(double, v, 2, -1, 0) = 1;\n}\n"};
  REQUIRE_OK(oco_module_create(MPI_COMM_WORLD, source, &module, &err));
  REQUIRE_OK(oco_module_kernel(module, "poke", 0, &kernel, &err));
  oco_view view = new_array(OCO_DOUBLE, OCO_DEVICE, 3, 2, 1);
  cr_redirect_stdout();
  REQUIRE_OK(oco_gpu_launch(kernel, (oco_gpu_shape){.grid = {1, 1, 1}, .block = {1, 1, 1}}, (void *[]){&view}, &err));
  cr_expect_eq(oco_synchronize(&err), OCO_ERR_DEVICE);
  (void)fclose(stdout);
  char message[512] = {0};
  cr_expect_gt(fread(message, 1, sizeof message - 1, cr_get_redirected_stdout()), 0);
  cr_expect(strstr(message, "index -1 on axis 1 is outside the extent [0, 2)"), "%s", message);
  oco_free(view.data);
  oco_module_destroy(module);
}
