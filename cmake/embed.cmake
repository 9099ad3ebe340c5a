# Builds into the library every file that text compiled at run time may include, so that no source is needed later.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/ocotillo/*.h src/*.cuh
       src/kernels/*.h src/packages/*.h src/driver/kernels/*.h src/grid/ghosts.h src/utils/complex.h
       src/utils/exact_sum.h src/grid/loop_launch.h src/grid/loop_reduce.h src/grid/fourier/move.h src/grid/fourier/columns.h
       src/problems/builtin/*.[ch])
  list(APPEND embedded ${umbrellas})
  set(table ${PROJECT_BINARY_DIR}/embedded_files.c)
  add_custom_command(OUTPUT ${table} DEPENDS ${embedded} ${CMAKE_CURRENT_LIST_FILE}
                     COMMAND ${CMAKE_COMMAND} "-Dfiles=${embedded}" -Dtable=${table} -P ${CMAKE_CURRENT_LIST_FILE}
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Embedding kernel sources" VERBATIM)
  target_sources(ocotillo_objects PRIVATE ${table})
  return()
endif()

set(text "#include \"utils/compile.h\"\nconst oco_source oco_embedded_files[] = {\n")
foreach(file IN LISTS files)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(REGEX REPLACE "^(include|src|.*/generated)/(.+)" "\\2" name ${file})
  string(APPEND text "{\"${name}\", \"${bytes}\"},\n")
endforeach()
list(LENGTH files count)
file(WRITE ${table} "${text}};\nconst int oco_embedded_count = ${count};\n")
