#include "net/server/gzip.h"

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <utility>

#define ZLIB_CONST
#include <zlib.h>

#include "core/number.h"
#include "core/text.h"

namespace trimtab::net {
namespace {

/// As `gzip` or `gzip;q=0.5`.
bool allows_gzip(std::string_view entry) {
  const std::size_t weight = entry.find('=');
  return lower_case(trim(entry.substr(0, entry.find(';')))) == "gzip" &&
         (weight == std::string_view::npos || parse_number<double>(trim(entry.substr(weight + 1))) > 0.0);
}

class Deflater {
 public:
  explicit Deflater(Response plain) : plain_(std::move(plain)) {
    // A line of gauges is much like the one before, so a short window does, and keeps a slow client cheap.
    constexpr int window_bits = 12;
    constexpr int with_gzip_header = 16;
    constexpr int memory_level = 5;
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, window_bits + with_gzip_header, memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Deflater() { deflateEnd(&stream_); }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;

  bool write(std::string& out) {
    const bool has_more = plain_.rest && plain_.rest(plain_.body);
    stream_.next_in = reinterpret_cast<const Bytef*>(plain_.body.data());
    stream_.avail_in = static_cast<uInt>(plain_.body.size());
    std::array<Bytef, 16384> packed{};
    for (bool is_full = true; is_full; is_full = stream_.avail_out == 0) {
      stream_.next_out = packed.data();
      stream_.avail_out = static_cast<uInt>(packed.size());
      deflate(&stream_, has_more ? Z_SYNC_FLUSH : Z_FINISH);
      out.append(packed.data(), stream_.next_out);
    }
    std::string().swap(plain_.body);
    return has_more;
  }

 private:
  Response plain_;
  z_stream stream_{};
};

}  // namespace

bool accepts_gzip(const Request& request) {
  return std::ranges::any_of(request.headers, [](const Header& header) {
    return header.name == "accept-encoding" && std::ranges::any_of(split(header.value, ','), allows_gzip);
  });
}

Response gzipped(Response plain) {
  Response start{.status = plain.status,
                 .content_type = plain.content_type,
                 .made_from = plain.made_from,
                 .compression = Compression::gzip};
  return in_pieces(std::move(start), [deflater = std::make_shared<Deflater>(std::move(plain))](
                                         std::string& out) { return deflater->write(out); });
}

}  // namespace trimtab::net
