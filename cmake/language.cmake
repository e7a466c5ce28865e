# Where libexttextcat keeps its letter statistics.
pkg_get_variable(language_folder libexttextcat pkgdatadir)
set_source_files_properties(src/text/language.c PROPERTIES COMPILE_DEFINITIONS LANGUAGE_FOLDER="${language_folder}")
