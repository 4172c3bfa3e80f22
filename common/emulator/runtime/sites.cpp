#include "runtime/sites.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/memory.h"
#include "runtime/singleton.h"
#include "runtime/thread.h"

namespace emulator {
namespace {

struct Tables {
  std::map<std::pair<SiteId, Address>, SiteId> ids;
  std::map<Address, std::vector<Place>> places;
};

bool is_library_file(std::string file) {
  std::replace(file.begin(), file.end(), '\\', '/');
  for (const char* folder : {"common/emulator/", "/usr/include/", "/include/c++/", "/sysroot/",
                             "/lib/gcc/", "/lib/clang/", "/VC/Tools/", "/vctools/", "/mingw-w64"}) {
    if (file.find(folder) != std::string::npos) return true;
  }
  return false;
}

}  // namespace

void look_up_site(CachedSite& entry, SiteId caller, Address instruction) {
  const OutsideKernel outside;
  auto& ids = the<Tables>().ids;
  SiteId id = caller;  // stands in once the numbers have run out
  if (const auto known = ids.find({caller, instruction}); known != ids.end()) {
    id = known->second;
  } else if (ids.size() + 1 < std::size(sites)) {
    id = static_cast<SiteId>(ids.size() + 1);
    ids[{caller, instruction}] = id;
    sites[id] = {instruction, caller, static_cast<std::uint16_t>(sites[caller].depth + 1), false};
  }
  entry = {instruction, caller, id, &no_region()};
}

Origin origin_of(SiteId site) {
  Origin origin;
  for (; site != 0; site = sites[site].caller) origin.calls.push_back(sites[site].instruction);
  return origin;
}

Origin current_origin() { return {platform::call_stack()}; }

void prepare_places(const std::vector<Address>& calls) {
  auto& places = the<Tables>().places;
  std::vector<Address> unknown;
  for (const Address call : calls) {
    if (places.try_emplace(call).second) unknown.push_back(call);
  }
  if (unknown.empty()) return;
  const std::vector<std::vector<Place>> lines = platform::source_lines(unknown);
  for (std::size_t i = 0; i < unknown.size(); ++i) {
    for (const Place& place : lines[i]) {
      if (!is_library_file(place.file)) places[unknown[i]].push_back(place);
    }
  }
}

std::vector<Place> places_of(const Origin& origin) {
  prepare_places(origin.calls);
  std::vector<Place> result;
  if (origin.file != nullptr) result.push_back({origin.file, origin.line});
  for (const Address call : origin.calls) {
    for (const Place& place : the<Tables>().places[call]) {
      const bool repeats =
          !result.empty() && result.back().line == place.line && result.back().file == place.file;
      if (!repeats) result.push_back(place);
    }
  }
  return result;
}

Place place_of(const Origin& origin) {
  const std::vector<Place> places = places_of(origin);
  return places.empty() ? Place{} : places.front();
}

}  // namespace emulator
