# A project in C alone that fetches Ocotillo from the git repository at `url`.
cmake_minimum_required(VERSION 3.25...4.1)
project(fetch LANGUAGES C)

include(FetchContent)
FetchContent_Declare(ocotillo GIT_REPOSITORY ${url} GIT_TAG main)
FetchContent_MakeAvailable(ocotillo)

add_executable(heat ${ocotillo_SOURCE_DIR}/examples/heat.c)
target_link_libraries(heat PRIVATE ocotillo::ocotillo)
