// Draws which thread took which element: "B2" is thread 2 of the second block.
#include "demos.h"
#include "vector_add.h"
#include "workbook/device_buffer.h"

namespace vector_add {

static std::string text(dim3 size) {
  return "(" + std::to_string(size.x) + ", " + std::to_string(size.y) + ", " +
         std::to_string(size.z) + ")";
}

static std::string text(Owner owner) {
  return static_cast<char>('A' + owner.block % 26) + std::to_string(owner.thread);
}

workbook::Verdict map_threads(dim3 size, dim3 block, std::string& map) {
  const std::vector<Owner> expected = owners_on_cpu(size, block);
  workbook::DeviceBuffer<Owner> device_owners(expected.size());
  device_owners.poison();
  sign_elements(device_owners.data(), size, block);
  const std::vector<Owner> owners = device_owners.download();

  map = "size " + text(size) + ", block " + text(block) + ", grid " +
        text(grid_to_cover(size, block)) + "\n";
  for (std::size_t y = 0; y < size.y; ++y) {
    for (std::size_t z = 0; z < size.z; ++z) {
      map += size.z > 1 ? "  z=" + std::to_string(z) + ":" : " ";
      for (std::size_t x = 0; x < size.x; ++x) {
        map += " " + text(owners[(z * size.y + y) * size.x + x]);
      }
    }
    map += "\n";
  }

  const auto thread_numbers = [&](const std::vector<Owner>& list) {
    std::vector<unsigned> numbers;
    numbers.reserve(list.size());
    for (const Owner& owner : list) {
      numbers.push_back(owner.block * block.x * block.y * block.z + owner.thread);
    }
    return numbers;
  };
  return workbook::compare(thread_numbers(owners), thread_numbers(expected));
}

}  // namespace vector_add
