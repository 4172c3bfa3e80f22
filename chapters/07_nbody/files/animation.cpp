#include "files/animation.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include "animation_page.h"  // CMake makes it from animation.html

namespace nbody {
namespace {

using Frames = std::vector<std::vector<Vector<double>>>;

// The value that this share of `values` lies below.
double quantile(std::vector<double> values, double share) {
  const auto place = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), values.begin() + place, values.end());
  return values[place];
}

struct View {
  Vector<double> centre;
  double radius;
};

// A view of most bodies at most times. A few that are flung far away must not shrink the rest.
View view_of(const Frames& frames) {
  const auto gather = [&](const auto& measure) {
    std::vector<double> values;
    for (const auto& frame : frames) {
      for (const Vector<double>& point : frame) values.push_back(measure(point));
    }
    return values;
  };
  const auto middle = [&](double Vector<double>::*axis) {
    const std::vector<double> values = gather([=](const Vector<double>& p) { return p.*axis; });
    return (quantile(values, 0.1) + quantile(values, 0.9)) / 2;
  };
  const Vector<double> centre{middle(&Vector<double>::x), middle(&Vector<double>::y),
                              middle(&Vector<double>::z)};
  const std::vector<double> distances = gather([&](const Vector<double>& p) {
    return std::hypot(p.x - centre.x, p.y - centre.y, p.z - centre.z);
  });
  const double radius = 1.2 * quantile(distances, frames[0].size() < 100 ? 0.99 : 0.9);
  return {centre, radius > 0 ? radius : 1};
}

// A JavaScript string. A title may be a file's name, so nothing in it may end the string or the
// script that it stands in.
std::string script_string(const std::string& text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || c == '"' || c == '\\' || c == '<') {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", byte);
      result += escape;
    } else {
      result += c;
    }
  }
  return result + "\"";
}

std::string list_text(const std::vector<double>& numbers) {
  std::string text = "[";
  for (const double number : numbers) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%g,", number);
    text += digits;
  }
  return text + "]";
}

std::string frames_text(const Frames& frames) {
  const View view = view_of(frames);
  std::string text;
  for (const auto& frame : frames) {
    text += "[";
    for (const Vector<double>& p : frame) {
      for (const double offset : {p.x - view.centre.x, p.y - view.centre.y, p.z - view.centre.z}) {
        const double thousandths = std::clamp(1000 * offset / view.radius, -1e9, 1e9);
        text += std::to_string(std::lround(thousandths)) + ",";
      }
    }
    text += "],\n";
  }
  return text;
}

}  // namespace

Animation::Animation(const std::string& title, int count, bool two_groups)
    : title_(title), count_(count), two_groups_(two_groups) {
  const int shown = std::min(count, most_bodies_shown);
  for (std::int64_t i = 0; i < shown; ++i) shown_.push_back(static_cast<int>(i * count / shown));
}

std::string Animation::html() const {
  const auto second_group =
      std::lower_bound(shown_.begin(), shown_.end(), two_groups_ ? count_ / 2 : count_);
  const std::string film = "{title: " + script_string(title_) +
                           ", bodies: " + std::to_string(count_) +
                           ", secondColourFrom: " + std::to_string(second_group - shown_.begin()) +
                           ",\nmasses: " + list_text(masses_) + ",\ntimes: " + list_text(times_) +
                           ",\nframes: [\n" + frames_text(frames_) + "]}";

  const std::string marker = "@FILM@";
  std::string page = animation_page;
  return page.replace(page.find(marker), marker.size(), film);
}

}  // namespace nbody
