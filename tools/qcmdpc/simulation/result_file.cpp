#include "simulation/result_file.hpp"

#include <cerrno>
#include <cstring>
#include <format>
#include <fstream>

#include "common/text.hpp"
#include "simulation/point_parser.hpp"

namespace tool {

namespace {

constexpr int max_json_depth = 8;  // The bounds of a range, in a sweep, are at depth 5.
constexpr std::size_t max_point_bytes = std::size_t{8} << 20;
constexpr std::size_t max_point_objects = 64;  // A point has 5.
constexpr std::size_t max_cause_length = 300;

/// Parses a file in one pass, and keeps the JSON of only one point in memory at a time.
class ResultFileReader : private std::filebuf {
 public:
  explicit ResultFileReader(const std::string& path) {
    if (open(path, std::ios::in | std::ios::binary) == nullptr) {
      const char* const cause = std::strerror(errno);
      throw_error(std::format("cannot read {}: {}", escape_controls(path), cause));
    }
  }

  std::vector<Result> read_points() {
    std::istream stream(this);
    const ParsedJson rest = ParsedJson::parse(
        stream,
        [this](int depth, Event event, ParsedJson& json) { return visit(depth, event, json); });
    if (!rest.is_object()) throw_error("it is not a JSON object");
    if (!rest.contains("points")) return {parser_.parse_point(rest)};
    if (results_.empty() || rest["points"] != ParsedJson::array()) {
      throw_error("points is not a non-empty list of objects");
    }
    return std::move(results_);
  }

 private:
  using Event = ParsedJson::parse_event_t;

  int_type underflow() override {
    point_bytes_ += static_cast<std::size_t>(egptr() - eback());
    if (point_bytes_ > max_point_bytes) {
      throw_error(std::format("a point is longer than {} MiB", max_point_bytes >> 20));
    }
    return std::filebuf::underflow();
  }

  /// Returns whether the parser keeps `json`.
  bool visit(int depth, Event event, const ParsedJson& json) {
    if (depth > max_json_depth)
      throw_error(std::format("nesting exceeds {} levels", max_json_depth));
    if (event == Event::object_start && ++point_objects_ > max_point_objects) {
      throw_error(std::format("a point has over {} JSON objects", max_point_objects));
    }
    if (event == Event::key && depth == 1) {
      section_ = json.get<std::string>();
      if (section_ == "points" && !results_.empty()) throw_error("the field points is repeated");
    }
    if (event != Event::object_end || depth != 2) return true;
    if (section_ == "points") {
      check_count(results_.size() + 1);
      results_.push_back(parser_.parse_point(json));
    } else if (section_ == "extrapolations") {
      check_count(++extrapolation_count_);  // They are derived from the points, so not kept.
    } else {
      return true;
    }
    point_bytes_ = point_objects_ = 0;
    return false;
  }

  void check_count(std::size_t count) const {
    if (count > max_points) throw_error(std::format("it has over {} {}", max_points, section_));
  }

  PointParser parser_;
  std::vector<Result> results_;
  std::string section_;  ///< The current field of the top-level object.
  std::size_t point_bytes_ = 0, point_objects_ = 0, extrapolation_count_ = 0;
};

}  // namespace

std::vector<Result> load_results(const std::string& path) {
  ResultFileReader reader(path);
  try {
    return reader.read_points();
  } catch (const std::exception& error) {
    std::string cause = error.what();  // It can quote any bytes of the file.
    if (cause.size() > max_cause_length) cause.replace(max_cause_length, std::string::npos, "...");
    throw_error(escape_controls(path + " is not a result of qcmdpc dfr: " + cause));
  }
}

}  // namespace tool
