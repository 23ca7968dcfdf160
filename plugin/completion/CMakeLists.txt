# Embeds a script for `kubectl appset completion READER`, and installs it where that reader looks.
macro(appset_completion_script reader file kind destination)
  file(READ scripts/${file} ${reader}_script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/${file})
  install(${kind} scripts/${file} DESTINATION ${destination} ${ARGN})
endmacro()

appset_completion_script(bash kubectl-appset.bash FILES ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME kubectl-appset)
appset_completion_script(zsh _kubectl-appset FILES ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
appset_completion_script(fish kubectl-appset.fish FILES ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
appset_completion_script(kubectl kubectl_complete-appset PROGRAMS ${CMAKE_INSTALL_BINDIR})

configure_file(scripts.cpp.in scripts.cpp @ONLY)
target_sources(appset_plugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scripts.cpp)
configure_file(scripts/kubectl_complete-appset ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kubectl_complete-appset COPYONLY)
