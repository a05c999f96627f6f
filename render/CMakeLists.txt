trimtab_embed(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp render/assets.h trimtab::render::assets
  style ${CMAKE_CURRENT_SOURCE_DIR}/web/style.css
  chart_script ${CMAKE_CURRENT_SOURCE_DIR}/web/chart.js
  page_script ${CMAKE_CURRENT_SOURCE_DIR}/web/page.js
  dygraphs_script ${dygraphs_folder}/dygraph.min.js
  dygraphs_style ${dygraphs_folder}/dygraph.min.css
  dygraphs_licence ${dygraphs_licence})

trimtab_module(render
  SOURCES
    chart.cpp columns.cpp explanation.cpp forecast_words.cpp html.cpp json.cpp json_replies.cpp manifests.cpp
    notices.cpp reconstruction.cpp table.cpp words.cpp
    page/list_page.cpp page/parts.cpp page/readings_table.cpp page/target_index.cpp page/target_page.cpp
    page/timeline.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
  PUBLIC trimtab::rules
  PRIVATE Boost::json yaml-cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
