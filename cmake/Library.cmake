# Gives a target of ours the project's warnings.
function(edgewise_warnings target)
  set(cxx
    -Wall -Wextra -Wpedantic -Wshadow=local -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Wno-missing-field-initializers # Designated initializers leave out defaults on purpose.
    # GCC 12 at -O3 finds these in sound uses of std::string, std::vector and std::variant.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-array-bounds;-Wno-maybe-uninitialized>"
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> # It takes the files of a unit for headers.
    $<$<BOOL:${EDGEWISE_WERROR}>:-Werror>)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${EDGEWISE_WERROR}>>:--Werror=all-warnings>")
endfunction()

# edgewise_unit(VARIABLE NAME file...) makes one source that includes the files, and names it.
#
# Most of a file's time goes to its headers, which a unit reads once. CMake's own unity builds would
# name files by absolute paths, so that ccache shared nothing between checkouts.
function(edgewise_unit variable name)
  set(text "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(APPEND text "#include \"${file}\"\n")
  endforeach()
  set(${variable} ${CMAKE_CURRENT_BINARY_DIR}/units/${name} PARENT_SCOPE)
  file(CONFIGURE OUTPUT units/${name} CONTENT "${text}")
endfunction()

# edgewise_sources(TARGET file...) compiles the files of each folder as one unit. So within a folder,
# even the names that are private to a file must differ.
function(edgewise_sources target)
  set(folders)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REPLACE / - folder ${folder})
    list(APPEND folders ${folder})
    list(APPEND files_in_${folder} ${file})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    set(sources ${files_in_${folder}})
    list(LENGTH sources count)
    if(EDGEWISE_UNITS AND count GREATER 1)
      edgewise_unit(sources ${target}/${folder}.cc ${sources})
    endif()
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# edgewise_library(NAME [HOT] SOURCES file... [ALONE file...] [PUBLIC library...] [PRIVATE library...])
#
# Makes the static library edgewise_NAME, also known as edgewise::NAME. The files after ALONE are in
# no unit. Only a HOT library, whose loops run over graphs, is worth the time of -O3.
function(edgewise_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "HOT" "" "SOURCES;ALONE;PUBLIC;PRIVATE")
  add_library(edgewise_${name} STATIC ${ARG_ALONE})
  add_library(edgewise::${name} ALIAS edgewise_${name})
  edgewise_sources(edgewise_${name} ${ARG_SOURCES})
  if(NOT ARG_HOT)
    target_compile_options(edgewise_${name} PRIVATE $<$<CONFIG:Release>:-O2>)
  endif()
  target_include_directories(edgewise_${name}
    PUBLIC ${PROJECT_SOURCE_DIR}/include
    PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(edgewise_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  edgewise_warnings(edgewise_${name})
endfunction()
