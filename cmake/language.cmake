# Where libexttextcat keeps its letter statistics.
pkg_get_variable(language_folder libexttextcat pkgdatadir)
set_source_files_properties(src/input/text/language.c PROPERTIES COMPILE_DEFINITIONS LANGUAGE_FOLDER="${language_folder}")

# The English word list, which is built into the detector.
find_file(WORD_LIST_FILE american-english PATHS /usr/share/dict REQUIRED)
set_source_files_properties(src/meaning/drift/word_class.c PROPERTIES COMPILE_DEFINITIONS WORD_LIST_FILE="${WORD_LIST_FILE}")

# So are the headwords of WordNet, one a line, with '_' between their words.
find_path(WORDNET_FOLDER index.noun PATHS /usr/share/wordnet REQUIRED)
set(headwords_file ${PROJECT_BINARY_DIR}/generated/headwords.txt)
if(NOT EXISTS ${headwords_file})
  set(headwords "")
  foreach(part noun verb adj)
    file(READ ${WORDNET_FOLDER}/index.${part} index)
    string(REGEX REPLACE " [^\n]*" "" index "${index}")
    string(APPEND headwords "${index}")
  endforeach()
  string(REPLACE "-" "_" headwords "${headwords}")
  file(WRITE ${headwords_file} "${headwords}")
endif()
set_source_files_properties(src/meaning/drift/headwords.c PROPERTIES COMPILE_DEFINITIONS HEADWORDS_FILE="${headwords_file}")
