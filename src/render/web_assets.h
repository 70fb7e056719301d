#pragma once

#include <string_view>

/// The files of assets/web, which the build embeds. The scripts are empty with BENCHED_WEB=OFF.
namespace benched {

std::string_view web_script();
std::string_view web_style();
std::string_view web_head();
std::string_view web_page();
std::string_view web_experiment_page();
std::string_view web_explanation_script();
std::string_view web_explanation_page();

}  // namespace benched
