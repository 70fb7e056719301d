#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Compression for archives and for imported files.
namespace benched {

bool is_gzip(std::string_view bytes);

/// Every member's content. Throws when it is damaged or over the limit.
std::string gunzip(std::string_view bytes);

/// One member.
std::string gzip(std::string_view content);

/// The content of exactly one member. Throws as `gunzip` does.
std::string gunzip_member(std::string_view bytes);

/// The same for the first of several, which it takes off `bytes`.
std::string take_gzip_member(std::string_view& bytes);
/// The limit is on `spent`, which grows by what is unpacked, also of a damaged member.
std::string take_gzip_member(std::string_view& bytes, std::size_t& spent);

}  // namespace benched
