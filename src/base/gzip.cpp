#include "benched/base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <functional>
#include <memory>

#include "benched/base/error.h"

namespace benched {
namespace {

void inflate_all(std::string_view bytes, const std::function<void(std::string_view)>& take) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw system_error("zlib has no memory");
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::array<char, 65536> buffer;
  for (int result = Z_OK; result != Z_STREAM_END || stream.avail_in > 0;) {
    if (result == Z_STREAM_END) inflateReset(&stream);
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    result = inflate(&stream, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END) {
      throw input_error("its gzip data is damaged: {}",
                        stream.msg != nullptr ? stream.msg : "it ends early");
    }
    take({buffer.data(), buffer.size() - stream.avail_out});
  }
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

std::string gunzip(std::string_view bytes) {
  // Counted first, so that a small file cannot claim the memory before it is refused.
  std::size_t size = 0;
  inflate_all(bytes, [&](std::string_view block) {
    size += block.size();
    if (size > input_limit) throw input_error("it unpacks to more than the limit of 512 MiB");
  });
  std::string content;
  content.reserve(size);
  inflate_all(bytes, [&](std::string_view block) { content += block; });
  return content;
}

}  // namespace benched
