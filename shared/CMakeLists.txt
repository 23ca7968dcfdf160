# A folder depends only on those above it.
add_subdirectory(text)
add_subdirectory(document)
add_subdirectory(jq)
add_subdirectory(gotemplate)
add_subdirectory(model)
add_subdirectory(render)
add_subdirectory(rules)
add_subdirectory(files)
