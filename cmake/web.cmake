# Builds the dashboard and the description of the API into the program, with CMake alone.
file(GLOB web_assets CONFIGURE_DEPENDS clients/web/static/*.html clients/web/static/*.css clients/web/static/*.js
     clients/web/static/*.svg src/serve/http/*.yaml)
set(embed_script ${PROJECT_SOURCE_DIR}/cmake/scripts/embed.cmake)
set(assets_source ${PROJECT_BINARY_DIR}/generated/assets.c)
add_custom_command(OUTPUT ${assets_source}
                   COMMAND ${CMAKE_COMMAND} "-DFILES=${web_assets}" -DOUTPUT=${assets_source} -P ${embed_script}
                   DEPENDS ${web_assets} ${embed_script}
                   COMMENT "Embedding the dashboard" VERBATIM)
target_sources(sensewire_internal PRIVATE ${assets_source})
