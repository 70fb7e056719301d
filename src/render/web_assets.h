#pragma once

#include <string_view>

/// The files of assets/web, which the build embeds. The script is empty with BENCHED_WEB=OFF.
namespace benched {

std::string_view web_script();
std::string_view web_style();
std::string_view web_page();
std::string_view web_experiment_page();

}  // namespace benched
