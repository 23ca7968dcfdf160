appset_library(lua PUBLIC appset::document PRIVATE lua::lua)
