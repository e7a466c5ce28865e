# Where libexttextcat keeps its letter statistics.
pkg_get_variable(language_folder libexttextcat pkgdatadir)
set_source_files_properties(src/text/language.c PROPERTIES COMPILE_DEFINITIONS LANGUAGE_FOLDER="${language_folder}")

# The English word list, which is built into the detector.
find_file(WORD_LIST_FILE american-english PATHS /usr/share/dict REQUIRED)
set_source_files_properties(src/drift/word_class.c PROPERTIES COMPILE_DEFINITIONS WORD_LIST_FILE="${WORD_LIST_FILE}")
