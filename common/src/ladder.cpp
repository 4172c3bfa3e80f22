#include "workbook/ladder.h"

#include "workbook/backend.h"
#include "workbook/launch.h"

namespace workbook {
namespace {

std::string capability_text(int capability) {
  return std::to_string(capability / 10) + "." + std::to_string(capability % 10);
}

}  // namespace

std::string RungInfo::skip_reason() const {
  if (needs.why_not != nullptr) return needs.why_not;
  if (on_emulator()) return "";  // it runs whatever it can compile
  const int capability = compute_capability();
  if (needs.oldest_capability <= capability && capability <= needs.newest_capability) return "";
  const bool exact = needs.oldest_capability == needs.newest_capability;
  return "needs compute capability " + capability_text(needs.oldest_capability) +
         (exact ? " exactly" : " or later") + "; this card has " + capability_text(capability);
}

}  // namespace workbook
