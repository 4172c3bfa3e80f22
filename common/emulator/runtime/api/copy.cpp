// cudaMemcpy, cudaMemset and their relatives. Each is a case of moving rows of bytes.
#include <cstring>
#include <memory>
#include <tuple>
#include <utility>

#include "emulator/abi.h"

#include "platform/singleton.h"
#include "platform/text.h"
#include "runtime/api.h"
#include "runtime/arrays.h"
#include "runtime/copies.h"
#include "runtime/device.h"
#include "runtime/durations.h"
#include "runtime/snapshots.h"
#include "runtime/stream_order.h"

namespace emulator {
namespace {

enum class Wait { kYes, kNo };

struct CopyLog {
  std::vector<Copy> copies;
};

Rows rows_at(const void* start, std::size_t pitch, std::size_t width, std::size_t height) {
  return {address_of(start), pitch, width, height, region_near(address_of(start))};
}

bool is_on_device(const Rows& rows) {
  return rows.region != nullptr && rows.region->space != Space::kPinned;
}

void log_copy(const Rows& to, const Rows& from, Wait wait, cudaStream_t stream) {
  using Direction = Copy::Direction;
  Copy copy;
  if (is_on_device(to)) {
    copy.direction = is_on_device(from) ? Direction::within_device : Direction::to_device;
  } else if (is_on_device(from)) {
    copy.direction = Direction::to_host;
  }
  copy.bytes = to.width * to.height;
  copy.asynchronous = wait == Wait::kNo;
  for (const Rows* rows : {&to, &from})
    copy.pinned |= rows->region != nullptr && !is_on_device(*rows);
  copy.stream = address_of(stream);
  copy.device_was_busy = has_queued_work();
  the<CopyLog>().copies.push_back(copy);
}

// False if the memory was freed while the work waited in the queue.
bool open_rows(const char* doer, const Rows& rows, bool writes, const Origin& origin) {
  if (rows.region == nullptr) return true;
  if (!check_not_freed(doer, rows, origin)) return false;
  make_accessible(*rows.region);
  check_copy_order(doer, rows, writes, origin);
  return true;
}

void move_rows(const Rows& to, const Rows& from, const Origin& origin) {
  if (!open_rows("a copy", to, true, origin) || !open_rows("a copy", from, false, origin)) return;
  move_bytes(to, from, origin);
  spend_on_copy(to.region, from.region, to.width * to.height);
}

// The driver takes its own copy of pageable memory, so that the call can return before the upload.
void enqueue_staged(int stream, const Rows& to, Rows from) {
  const auto staged = std::make_shared<std::vector<unsigned char>>(from.whole().bytes);
  std::memcpy(staged->data(), bytes_at(from.start), staged->size());
  from.start = address_of(staged->data());
  enqueue(
      stream, [to, from, staged, origin = current_origin()] { move_rows(to, from, origin); },
      Task::kUpload);
}

cudaError_t copy_rows(const char* function, const Rows& to, const Rows& from, cudaMemcpyKind kind,
                      cudaStream_t handle, Wait wait) {
  const int stream = find_stream(handle);
  if (const cudaError_t error = check_stream(stream); error != cudaSuccess) return error;
  if (to.width == 0 || to.height == 0) return cudaSuccess;
  if (const cudaError_t error = check_copy(function, to, from, kind); error != cudaSuccess) {
    // What reads the destination next would only repeat this finding.
    if (to.region != nullptr) mark_written(*to.region, to.region->span());
    return error;
  }
  log_copy(to, from, wait, handle);
  constexpr std::size_t kMostStaged = std::size_t{64} << 20;
  const bool is_captured = stream_at(stream).capture.graph != nullptr;
  const bool is_upload = is_on_device(to) && !is_on_device(from);
  if (is_upload && from.region == nullptr && wait == Wait::kNo && !is_captured &&
      from.whole().bytes <= kMostStaged) {
    enqueue_staged(stream, to, from);
    return cudaSuccess;
  }
  enqueue(
      stream, [to, from, origin = current_origin()] { move_rows(to, from, origin); },
      is_upload ? Task::kUpload : Task::kCopy);
  // A copy within the device never waits. One to pageable memory, or within the host, always does.
  const auto is_hidden = [](const Rows& rows) {
    return is_on_device(rows) && !rows.region->is_host_visible();
  };
  const bool must_wait =
      to.region == nullptr || from.region == nullptr || (!is_on_device(to) && !is_on_device(from));
  if (!is_captured && (must_wait || (wait == Wait::kYes && !(is_hidden(to) && is_hidden(from)))))
    synchronize(end_of(stream));
  return cudaSuccess;
}

cudaError_t copy(const char* function, void* to, size_t to_pitch, const void* from,
                 size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                 cudaStream_t stream, Wait wait) {
  return api_call([&] {
    return copy_rows(function, rows_at(to, to_pitch, width, height),
                     rows_at(from, from_pitch, width, height), kind, stream, wait);
  });
}

// The type that the learner's pointer had, and whether the value was a float, as cuda_runtime.h
// tells.
thread_local std::size_t filled_element_bytes = 1;
thread_local bool was_filled_with_float = false;

// Small numbers are surely meant as numbers. Patterns such as 0x3f, 0x7f and 0xff are idioms.
void check_fill_value(int value) {
  const std::size_t element_bytes = std::exchange(filled_element_bytes, 1);
  const bool is_float = std::exchange(was_filled_with_float, false);
  const auto byte = static_cast<unsigned char>(value);
  const bool loses_bits = value != byte && value != -1 &&
                          static_cast<unsigned>(value) != byte * 0x01010101U &&
                          value != byte * 0x0101;
  const bool is_small = element_bytes > 1 &&
                        ((value >= 1 && value <= 16) || value == 100 || (is_float && value != 0));
  if (!loses_bits && !is_small) return;
  warn({"memset-value",
        text("cudaMemset sets each byte to ", hex(byte), ", which does not make each element ",
             value),
        current_origin(),
        "cudaMemset works on bytes, so it suits 0 and little else. To store another number, launch "
        "a small kernel or upload an array."});
}

cudaError_t fill(void* start, size_t pitch, int value, size_t width, size_t height,
                 cudaStream_t handle, Wait wait, size_t element_bytes = 1) {
  return stream_call(handle, [&](int stream) {
    if (element_bytes == 1) check_fill_value(value);
    if (width == 0 || height == 0) return cudaSuccess;
    const Rows to = rows_at(start, height == 1 ? width : pitch, width, height);
    if (const cudaError_t error = check_fill(to); error != cudaSuccess) return error;
    enqueue(
        stream,
        [to, value, element_bytes, origin = current_origin()] {
          if (!open_rows("a memset", to, true, origin)) return;
          for (std::size_t row = 0; row < to.height; ++row) {
            if (element_bytes == 1) {
              fill_bytes(*to.region, to.row(row), static_cast<unsigned char>(value));
              continue;
            }
            mark_written(*to.region, to.row(row));
            for (size_t at = 0; at < to.width; at += element_bytes)
              std::memcpy(bytes_at(to.row(row).begin + at), &value, element_bytes);
          }
          spend_on_fill(to.width * to.height);
        },
        Task::kFill);
    // On device memory, even the plain cudaMemset returns before it is done.
    if (wait == Wait::kYes && to.region->is_host_visible()) synchronize(end_of(stream));
    return cudaSuccess;
  });
}

// Null after a finding.
Region* find_symbol(const char* function, const void* symbol) {
  if (Region* region = find_variable(symbol, current_device)) return region;
  report({"copy-direction", text(function, " is not given a __device__ or __constant__ variable"),
          current_origin(),
          "Write the variable's bare name, with no & and no quotes. For memory from cudaMalloc, "
          "use cudaMemcpy."});
  return nullptr;
}

cudaError_t copy_symbol(bool to_symbol, const void* symbol, const void* other, size_t bytes,
                        size_t offset, cudaMemcpyKind kind, cudaStream_t stream, Wait wait) {
  return api_call([&] {
    const char* function = to_symbol ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol";
    Region* region = find_symbol(function, symbol);
    if (region == nullptr) return cudaErrorInvalidSymbol;
    const cudaMemcpyKind usual = to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
      report({"copy-direction", text(function, " is given a kind that goes the other way"),
              current_origin(), "Leave the kind out: the function's name says it already."});
      return cudaErrorInvalidMemcpyDirection;
    }
    const Rows variable{region->begin + offset, bytes, bytes, 1, region};
    const Rows rows = rows_at(other, bytes, bytes, 1);
    return copy_rows(function, to_symbol ? variable : rows, to_symbol ? rows : variable, kind,
                     stream, wait);
  });
}

char* slice(const cudaPitchedPtr& volume, const cudaPos& corner, size_t z) {
  return static_cast<char*>(volume.ptr) +
         ((corner.z + z) * volume.ysize + corner.y) * volume.pitch + corner.x;
}

// With an array at either end, the width counts texels, and so does that end's position.
cudaError_t copy_box(const cudaMemcpy3DParms* given, cudaStream_t stream, Wait wait) {
  return api_call([&] {
    if (given == nullptr) return cudaErrorInvalidValue;
    cudaMemcpy3DParms box = *given;
    for (const auto& [array, memory, corner] : {std::tie(box.srcArray, box.srcPtr, box.srcPos),
                                                std::tie(box.dstArray, box.dstPtr, box.dstPos)}) {
      if (array == nullptr) continue;
      if (!check_array(array)) return cudaErrorInvalidResourceHandle;
      memory = array->memory;
      corner.x *= array->texel_bytes();
      box.extent.width = given->extent.width * array->texel_bytes();
    }
    for (const auto& [memory, corner] :
         {std::tie(box.srcPtr, box.srcPos), std::tie(box.dstPtr, box.dstPos)}) {
      const bool is_too_tall = box.extent.depth > 1 && corner.y + box.extent.height > memory.ysize;
      const bool is_too_wide = corner.x != 0 && corner.x + box.extent.width > memory.pitch;
      if (!is_too_tall && !is_too_wide) continue;
      report({"copy-out-of-bounds",
              text("the box of cudaMemcpy3D is ", is_too_tall ? "taller" : "wider",
                   " than the memory that it lies in"),
              current_origin(),
              "Check the extent and the position against the pitch and ysize of each "
              "cudaPitchedPtr."});
      return is_too_tall ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
    }
    cudaError_t error = cudaSuccess;
    for (size_t z = 0; z < box.extent.depth && error == cudaSuccess; ++z) {
      const bool is_one_row = box.extent.height == 1;
      error =
          copy("cudaMemcpy3D", slice(box.dstPtr, box.dstPos, z),
               is_one_row ? box.extent.width : box.dstPtr.pitch, slice(box.srcPtr, box.srcPos, z),
               is_one_row ? box.extent.width : box.srcPtr.pitch, box.extent.width,
               box.extent.height, box.kind, stream, wait);
    }
    return error;
  });
}

cudaError_t fill_slices(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream,
                        Wait wait) {
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < extent.depth && error == cudaSuccess; ++z)
    error = fill(slice(to, {}, z), to.pitch, value, extent.width, extent.height, stream, wait);
  return error;
}

}  // namespace

void detail::note_fill(size_t element_bytes, bool is_float) {
  filled_element_bytes = element_bytes;
  was_filled_with_float = is_float;
}

cudaError_t fill_elements(const cudaMemsetParams& elements, cudaStream_t stream) {
  const size_t bytes = elements.elementSize;
  if (bytes != 1 && bytes != 2 && bytes != 4) return cudaErrorInvalidValue;
  return fill(elements.dst, elements.pitch, static_cast<int>(elements.value),
              elements.width * bytes, elements.height, stream, Wait::kNo, bytes);
}

const std::vector<Copy>& copies() { return the<CopyLog>().copies; }

}  // namespace emulator

using namespace emulator;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy("cudaMemcpy", to, bytes, from, bytes, bytes, 1, kind, nullptr, Wait::kYes);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy("cudaMemcpyAsync", to, bytes, from, bytes, bytes, 1, kind, stream, Wait::kNo);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy("cudaMemcpy2D", to, to_pitch, from, from_pitch, width, height, kind, nullptr,
              Wait::kYes);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy("cudaMemcpy2DAsync", to, to_pitch, from, from_pitch, width, height, kind, stream,
              Wait::kNo);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) {
  return copy_box(box, nullptr, Wait::kYes);
}
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream) {
  return copy_box(box, stream, Wait::kNo);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return device_call(to_device, [&] {
    return device_call(from_device, [&] {
      return copy("cudaMemcpyPeer", to, bytes, from, bytes, bytes, 1, cudaMemcpyDeviceToDevice,
                  stream, Wait::kNo);
    });
  });
}

// It comes after the earlier work of both devices, and before their later work.
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api_call([&] {
    synchronize_device();
    const cudaError_t error = cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
    synchronize_device();
    return error;
  });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill(to, bytes, value, bytes, 1, nullptr, Wait::kYes);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill(to, bytes, value, bytes, 1, stream, Wait::kNo);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(to, pitch, value, width, height, nullptr, Wait::kYes);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(to, pitch, value, width, height, stream, Wait::kNo);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_slices(to, value, extent, nullptr, Wait::kYes);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_slices(to, value, extent, stream, Wait::kNo);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_symbol(true, symbol, from, bytes, offset, kind, nullptr, Wait::kYes);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(false, symbol, to, bytes, offset, kind, nullptr, Wait::kYes);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(true, symbol, from, bytes, offset, kind, stream, Wait::kNo);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(false, symbol, to, bytes, offset, kind, stream, Wait::kNo);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api_call([&] {
    Region* region = find_symbol("cudaGetSymbolAddress", symbol);
    if (region == nullptr) return cudaErrorInvalidSymbol;

    return answer(pointer, bytes_at(region->begin));
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api_call([&] {
    const Region* region = find_symbol("cudaGetSymbolSize", symbol);
    return region == nullptr ? cudaErrorInvalidSymbol : answer(bytes, region->bytes);
  });
}
