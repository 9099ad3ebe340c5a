# The CPU kernels, built once for each precision and set of variables. The sweeps are also built for each instruction
# set, and the scheme is chosen row by row. VARIANT is the suffix of each copy's external names.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(OCOTILLO_SIMD avx512 avx2 portable CACHE STRING "The instruction sets that the CPU sweeps are built for")
else()
  set(OCOTILLO_SIMD portable CACHE STRING "The instruction sets that the CPU sweeps are built for")
endif()
set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
set(flags_avx2 -mavx2 -mfma)
if(avx2 IN_LIST OCOTILLO_SIMD)
  set(flags_portable -DFALLBACK) # only processors that lack AVX2 would run it, so it is built quickly
endif()

function(add_kernel_variants name)
  cmake_parse_arguments(PARSE_ARGV 1 kernel "" "" "SOURCES;DEFINITIONS;OPTIONS")
  foreach(variant 000 001 010 011 100 101 110 111)
    string(REGEX REPLACE "(.)(.)(.)" "SINGLE=\\1;MHD=\\2;DUAL=\\3" choices ${variant})
    set(target ocotillo_${name}_${variant})
    add_library(${target} OBJECT ${kernel_SOURCES})
    target_link_libraries(${target} PRIVATE ocotillo_settings)
    target_compile_definitions(${target} PRIVATE ${choices} VARIANT=${name}_${variant} ${kernel_DEFINITIONS})
    target_compile_options(${target} PRIVATE ${kernel_OPTIONS})
    target_sources(ocotillo_objects INTERFACE $<TARGET_OBJECTS:${target}>)
  endforeach()
endfunction()

foreach(simd IN LISTS OCOTILLO_SIMD)
  add_kernel_variants(${simd} SOURCES src/kernels/cpu/sweep.c DEFINITIONS INSTRUCTION_SET="${simd}"
                      OPTIONS ${flags_${simd}})
  set_property(SOURCE src/kernels/cpu/sweeps.c APPEND PROPERTY COMPILE_DEFINITIONS OCO_HAS_${simd})
endforeach()
if(avx2 IN_LIST OCOTILLO_SIMD AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  foreach(mhd_variant 010 011 110 111) # their long loops gain 7% if instructions are ordered with registers in mind
    target_compile_options(ocotillo_avx2_${mhd_variant} PRIVATE -fschedule-insns -fsched-pressure)
  endforeach()
endif()
target_sources(ocotillo_objects PRIVATE src/kernels/cpu/sweeps.c src/kernels/gpu/sweeps.c)

file(GLOB pass_sources CONFIGURE_DEPENDS src/kernels/passes/*.c)
if(pass_sources)
  add_kernel_variants(passes SOURCES ${pass_sources} DEFINITIONS ONE_LANE)
endif()
