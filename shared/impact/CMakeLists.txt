appset_library(impact PUBLIC appset::render appset::rules PRIVATE appset::jq)
