// A web page that plays a simulation. It needs no network and no other file.
#pragma once

#include <string>
#include <vector>

#include "nbody.h"

namespace nbody {

class Animation {
 public:
  // These keep a page under about 12 MB, and smooth in a browser.
  static constexpr int most_frames = 121;
  static constexpr int most_bodies_shown = 8192;

  // With `two_groups`, the second half of the bodies has a colour of its own.
  Animation(const std::string& title, int count, bool two_groups);

  template <class Real>
  void add_frame(double time, const std::vector<Body<Real>>& bodies) {
    times_.push_back(time);
    std::vector<Vector<double>>& frame = frames_.emplace_back();
    for (const int index : shown_) {
      frame.push_back({bodies[index].x, bodies[index].y, bodies[index].z});
      if (frames_.size() == 1) masses_.push_back(bodies[index].mass);
    }
  }

  // Call it once there is a frame.
  std::string html() const;

 private:
  std::string title_;
  int count_;
  bool two_groups_;
  std::vector<int> shown_;  // the indices of the bodies in the frames
  std::vector<double> masses_;
  std::vector<double> times_;
  std::vector<std::vector<Vector<double>>> frames_;
};

}  // namespace nbody
