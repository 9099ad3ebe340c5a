# Each folder's test_*.c files make one Criterion program, test_FOLDER, and each file is one CTest entry.
# A test declared as MPI_TEST(suite, name, 1, 3) is instead one entry for each of its rank counts.
find_path(CRITERION_INCLUDE_DIR criterion/criterion.h)
find_library(CRITERION_LIBRARY criterion)
if(NOT CRITERION_INCLUDE_DIR OR NOT CRITERION_LIBRARY)
  message(STATUS "Criterion was not found: no tests will be built")
  return()
endif()

set(test_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
    OMPI_MCA_plm=isolated PMIX_MCA_gds=hash HWLOC_PLUGINS_PATH= HWLOC_COMPONENTS=-linuxio,-x86
    OCOTILLO_CACHE=${PROJECT_BINARY_DIR}/cache)

# An entry that tests nothing fails, unless it skips with a reason that starts with "needs".
function(add_criterion_test name)
  add_test(NAME ${name} COMMAND ${ARGN} --verbose --jobs 1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 600
                       FAIL_REGULAR_EXPRESSION "Tested: 0 " SKIP_REGULAR_EXPRESSION ": needs .*Tested: 0 ")
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PUBLIC ${CRITERION_INCLUDE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ocotillo_internal ${CRITERION_LIBRARY})

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(file IN LISTS test_files)
  string(REGEX MATCH "^(.*)/test_(.*)\\.c$" _ ${file})
  set(folder ${CMAKE_MATCH_1})
  set(suite ${CMAKE_MATCH_2})
  if(NOT TARGET test_${folder})
    add_executable(test_${folder})
    set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(test_${folder} PRIVATE test_support)
  endif()
  target_sources(test_${folder} PRIVATE ${file})

  file(STRINGS ${file} serial_tests REGEX "^[A-Za-z_]*(Test|TEST|TEST_WITH)\\(${suite},")
  file(STRINGS ${file} parallel_tests REGEX "^MPI_TEST\\(")
  list(FILTER serial_tests EXCLUDE REGEX "^MPI_TEST")
  if(serial_tests)
    add_criterion_test(${folder}/${suite} test_${folder} --filter ${suite}/*)
  elseif(NOT parallel_tests)
    message(FATAL_ERROR "${file} has no test in the suite '${suite}'")
  endif()
  foreach(line IN LISTS parallel_tests)
    string(REGEX MATCH "^MPI_TEST\\(([a-z0-9_]+), ([a-z0-9_]+), ([0-9, ]+)\\)" _ ${line})
    set(name ${CMAKE_MATCH_1}_mpi/${CMAKE_MATCH_2})
    string(REPLACE ", " ";" rank_counts ${CMAKE_MATCH_3})
    foreach(ranks IN LISTS rank_counts)
      add_criterion_test(${folder}/${name}/${ranks} ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_${folder}>
                         --filter ${name})
    endforeach()
  endforeach()
endforeach()

set_tests_properties(solver/gpu_variants solver/same_bits PROPERTIES COST 100) # the longest entries start first

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_custom_target(fuzzers)
  file(GLOB fuzz_files CONFIGURE_DEPENDS fuzz/fuzz_*.c)
  foreach(file IN LISTS fuzz_files)
    cmake_path(GET file STEM fuzzer)
    add_executable(${fuzzer} ${file})
    target_include_directories(${fuzzer} PRIVATE .)
    target_link_libraries(${fuzzer} PRIVATE ocotillo_internal -fsanitize=fuzzer)
    add_dependencies(fuzzers ${fuzzer})
  endforeach()
endif()

if(TARGET ocotillo::fortran)
  add_subdirectory(fortran)
endif()
