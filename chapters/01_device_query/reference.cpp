#include "device_query.h"

namespace device_query {

std::vector<unsigned> roll_call_on_cpu(std::size_t count) {
  std::vector<unsigned> answers(count);
  for (std::size_t index = 0; index < count; ++index) {
    answers[index] = static_cast<unsigned>(index);
  }
  return answers;
}

}  // namespace device_query
