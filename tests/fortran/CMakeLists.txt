add_executable(test_fortran test_fortran.f90 kernels.c)
set_target_properties(test_fortran PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(test_fortran PRIVATE ocotillo::fortran)
foreach(backend cpu gpu)
  foreach(ranks 1 3)
    add_test(NAME fortran/${backend}/${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_fortran>
             ${backend} ${backend}_${ranks}.h5)
    set_tests_properties(fortran/${backend}/${ranks} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 600
                         SKIP_REGULAR_EXPRESSION "needs a GPU")
  endforeach()
endforeach()
