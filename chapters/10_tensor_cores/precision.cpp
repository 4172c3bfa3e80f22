#include "precision.h"

#include <cmath>
#include <cstdio>
#include <string>

#include "checking.h"
#include "ladder.h"
#include "reference.h"
#include "workbook/text.h"

namespace tensor_cores {
namespace {

using namespace workbook;

constexpr int edge = 16;

template <typename Sum>
double error_of(const DeviceBuffer<Sum>& result, const Inputs& inputs) {
  const std::vector<Sum> values = result.download();
  double squared_error = 0;
  double squared_length = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double exact = inputs.exact[index];
    const double error = static_cast<float>(values[index]) - exact;
    squared_error += error * error;
    squared_length += exact * exact;
  }
  return std::sqrt(squared_error / squared_length);
}

double fp32_error(const Inputs& inputs) {
  const DeviceBuffer<float> a(inputs.a);
  const DeviceBuffer<float> b(inputs.b);
  DeviceBuffer<float> c(inputs.exact.size());
  c.poison();
  multiply_plain(a.data(), b.data(), c.data(), {edge, edge, inputs.k});
  return error_of(c, inputs);
}

template <typename Input, typename Sum>
double tensor_core_error(const Inputs& inputs) {
  const DeviceBuffer<Input> a(round_to<Input>(inputs.a));
  const DeviceBuffer<Input> b(round_to<Input>(inputs.b));
  DeviceBuffer<Sum> c(inputs.exact.size());
  c.poison();
  multiply_one_fragment(a.data(), b.data(), c.data(), inputs.k);
  return error_of(c, inputs);
}

std::string error_text(double error) {
  if (!std::isfinite(error)) return "overflow";
  char text[16];
  std::snprintf(text, sizeof(text), "%.1e", error);
  return text;
}

}  // namespace

Inputs::Inputs(int k, float range, Random& random)
    : k(k),
      a(random.floats(elements(edge, k), -range, range)),
      b(random.floats(elements(k, edge), -range, range)),
      exact(reference_product(a, b, {edge, edge, k})) {}

// Rounding the inputs costs the same however long the sum is. Rounding the sum costs more with each
// addition, at random and so as the square root of their number.
double Format::error_bound(int k) const {
  return std::ldexp(1.0, -input_bits) + std::ldexp(std::sqrt(k), -sum_bits);
}

std::vector<Format> formats() {
  const Needs fp16{capability_for<float16>};
  const Needs bf16{capability_for<bfloat16>};
  return {{{"fp32, no tensor cores"}, 24, 24, fp32_error},
          {{"fp16, sums in fp32", "", fp16}, 11, 24, tensor_core_error<float16, float>},
          {{"bf16, sums in fp32", "", bf16}, 8, 24, tensor_core_error<bfloat16, float>},
          {{"fp16, sums in fp16", "", fp16}, 11, 11, tensor_core_error<float16, float16>}};
}

void compare_formats(Report& report) {
  Random random(report.options().seed);
  const Inputs small[] = {{16, 1, random}, {256, 1, random}, {4096, 1, random}};
  const Inputs large(16, 1e5f, random);  // fp16 ends at 65504

  std::vector<std::vector<std::string>> lines = {
      {"format", "k = 16", "k = 256", "k = 4096", "k = 16, values\nup to 100,000", ""}};
  for (const Format& format : formats()) {
    std::vector<std::string> line = {format.info.name};
    const std::string reason = as_compiled(format.info).skip_reason();
    if (!reason.empty()) {
      lines.push_back({format.info.name, "skipped: " + reason});
      continue;
    }
    for (const Inputs& inputs : small) {
      const double error = format.relative_error(inputs);
      const double bound = format.error_bound(inputs.k);
      const std::string what = format.info.name + ", k = " + std::to_string(inputs.k);
      line.push_back(error_text(error));
      if (error <= bound) {
        report.add_figure("relative error of " + what, error);
      } else {
        report.check(what, {"its error, " + error_text(error) + ", is over " + error_text(bound)});
      }
    }
    line.insert(line.end(), {error_text(format.relative_error(large)), ""});
    lines.push_back(line);
  }
  std::printf("Relative error of a sum of k products, against doubles\n%s\n",
              table_text(lines).c_str());
}

}  // namespace tensor_cores
