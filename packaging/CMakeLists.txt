# What is installed besides the programs and their resources, and the .deb.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# harnessgen_manual(FORM FOLDER NAME): installs what `harnessgen manual FORM` prints.
function(harnessgen_manual form folder name)
  set(file harnessgen.${form})
  add_custom_command(OUTPUT ${file} COMMAND harnessgen manual ${form} > ${file}
                     DEPENDS harnessgen ${HARNESSGEN_RESOURCES}/templates/harnessgen.1.in
                             ${HARNESSGEN_RESOURCES}/templates/completion.bash.in)
  add_custom_target(manual_${form} ALL DEPENDS ${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${folder} RENAME ${name})
endfunction()
harnessgen_manual(man ${CMAKE_INSTALL_MANDIR}/man1 harnessgen.1)
harnessgen_manual(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions harnessgen)
harnessgen_manual(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d harnessgen.fish)

install(FILES ../specs/harnessgen.h DESTINATION include)
install(FILES ../README.md copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs/ examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)

write_basic_package_version_file(harnessgen-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES harnessgen-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/harnessgen-config-version.cmake
        DESTINATION lib/cmake/harnessgen)

set(CPACK_GENERATOR DEB)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_PACKAGE_CONTACT "The harnessgen developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "generator of libFuzzer and AFL++ harnesses for C and C++")
set(CPACK_PACKAGE_DESCRIPTION "It writes tests that reach every branch, and finds timing that depends on a
secret, branches that flip between floating-point builds, and missing
dependencies and races in builds.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Harnesses are compiled and linked where they run.
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm}, g++, libclang-rt-${llvm}-dev, lld-${llvm}, llvm-${llvm}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "afl++, git, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, parallel")
include(CPack)
