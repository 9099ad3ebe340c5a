# The CPU's kernels, built once for each equation of state, precision and set of variables. The sweeps are also built
# for each instruction set. The rest of a scheme is chosen row by row.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(OCOTILLO_SIMD avx512 avx2 portable CACHE STRING "The instruction sets that the CPU sweeps are built for")
  set(flags_portable -msse4.2) # GCC 12 crashes on masks of doubles without it
else()
  set(OCOTILLO_SIMD portable CACHE STRING "The instruction sets that the CPU sweeps are built for")
endif()
set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
set(flags_avx2 -mavx2 -mfma)
if(avx2 IN_LIST OCOTILLO_SIMD)
  list(APPEND flags_portable -DFALLBACK) # only processors that lack AVX2 would run it, so it is built quickly
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # The formulas pass large structs of vectors by value. Left in memory, these cost the sweeps half their speed.
  set(kernel_flags --param=sra-max-scalarization-size-Ospeed=32768)

  # MHD's long loops gain 7% if instructions are ordered with registers in mind.
  set(mhd_flags_avx2 -fschedule-insns -fsched-pressure)
endif()
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link") # the fuzzers test the readers, and the kernels would be most of the build
  set(kernel_flags -O0 -fno-sanitize=fuzzer-no-link)
endif()

file(GLOB equations_of_state CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/kernels/eos src/kernels/eos/*.h)
list(TRANSFORM equations_of_state REPLACE "\\.h$" "")
set(without_energy isothermal) # and so without dual energy

# Builds `source` in every variant. Each copy defines one struct, VARIANT_SYMBOL, whose name is added to `symbols`.
function(add_kernel_variants name source symbols)
  cmake_parse_arguments(PARSE_ARGV 3 kernel "" "" "DEFINITIONS;OPTIONS;MHD_OPTIONS")
  foreach(eos IN LISTS equations_of_state)
    string(TOUPPER OCO_${eos} eos_name)
    foreach(single 0 1)
      foreach(mhd 0 1)
        foreach(dual 0 1)
          if(dual AND eos IN_LIST without_energy)
            continue()
          endif()
          set(symbol oco_${name}_${eos}_single${single}_mhd${mhd}_dual${dual})
          add_library(${symbol} OBJECT ${source})
          target_link_libraries(${symbol} PRIVATE ocotillo_settings)
          target_compile_definitions(${symbol} PRIVATE EOS=${eos} VARIANT_EOS=${eos_name} SINGLE=${single} MHD=${mhd}
                                     DUAL=${dual} VARIANT_SYMBOL=${symbol} ${kernel_DEFINITIONS})
          target_compile_options(${symbol} PRIVATE ${kernel_flags} ${kernel_OPTIONS}
                                 "$<${mhd}:${kernel_MHD_OPTIONS}>")
          target_sources(ocotillo_objects INTERFACE $<TARGET_OBJECTS:${symbol}>)
          list(APPEND ${symbols} ${symbol})
        endforeach()
      endforeach()
    endforeach()
  endforeach()
  set(${symbols} ${${symbols}} PARENT_SCOPE)
endfunction()

# Defines the array TYPE_variants, which `header` declares: the addresses of those structs, and then NULL.
function(list_kernel_variants type header)
  list(JOIN ARGN ", " names)
  list(JOIN ARGN ", &" addresses)
  file(CONFIGURE OUTPUT ${generated}/${type}_variants.c CONTENT
       "#include \"${header}\"\nextern const ${type} ${names};\nconst ${type} *const ${type}_variants[] = {&${addresses}, NULL};\n")
  target_sources(ocotillo_objects PRIVATE ${generated}/${type}_variants.c)
endfunction()

set(sweep_symbols)
foreach(simd IN LISTS OCOTILLO_SIMD)
  add_kernel_variants(${simd} src/kernels/cpu/tile_sweep.c sweep_symbols DEFINITIONS INSTRUCTION_SET="${simd}"
                      OPTIONS ${flags_${simd}} MHD_OPTIONS ${mhd_flags_${simd}})
endforeach()
list_kernel_variants(oco_cpu_sweep kernels/cpu/sweep.h ${sweep_symbols})
target_sources(ocotillo_objects PRIVATE src/kernels/cpu/sweeps.c src/kernels/gpu/sweeps.c src/kernels/split/launch.c)

set(pass_symbols)
add_kernel_variants(passes src/driver/kernels/cpu.c pass_symbols DEFINITIONS ONE_LANE)
list_kernel_variants(oco_cpu_passes kernels/passes/pass.h ${pass_symbols})
