// Arrays, and the texture and surface objects through which kernels read them.
#include <algorithm>
#include <cstring>
#include <map>
#include <memory>

#include "platform/singleton.h"
#include "runtime/api.h"
#include "runtime/arrays.h"

namespace emulator {
namespace {

struct Arrays {
  std::map<cudaArray_const_t, std::unique_ptr<cudaArray>> all;
};

// 0 unless there are one, two or four channels of one width.
int channels_of(const cudaChannelFormatDesc& format) {
  const int channels = format.y == 0 ? 1 : format.z == 0 ? 2 : 4;
  const bool is_width =
      format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  return is_width && format.x + format.y + format.z + format.w == channels * format.x ? channels
                                                                                      : 0;
}

size_t texel_bytes_of(const cudaChannelFormatDesc& format) {
  return static_cast<size_t>(channels_of(format) * format.x / 8);
}

cudaError_t refuse_texture(cudaError_t error, const char* headline, const char* advice) {
  report({"invalid-texture", headline, current_origin(), advice});
  return error;
}

cudaError_t describe_resource(detail::TextureLayout& layout, const cudaResourceDesc& resource) {
  cudaArray source{};
  if (resource.resType == cudaResourceTypeArray) {
    if (!check_array(resource.res.array.array)) return cudaErrorInvalidResourceHandle;
    source = *resource.res.array.array;
  } else if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    source = {linear.desc,
              {linear.devPtr, 0,
               linear.sizeInBytes / std::max<size_t>(1, texel_bytes_of(linear.desc)), 1},
              1};
  } else if (resource.resType == cudaResourceTypePitch2D) {
    const auto& rows = resource.res.pitch2D;
    source = {rows.desc, {rows.devPtr, rows.pitchInBytes, rows.width, rows.height}, 1};
    if (rows.pitchInBytes % 32 != 0)
      return refuse_texture(cudaErrorInvalidValue,
                            "a texture's pitch is not a multiple of 32 bytes",
                            "Allocate its memory with cudaMallocPitch.");
  } else {
    return refuse_texture(cudaErrorNotSupported, "the emulator has no mipmapped textures",
                          "This program needs a GPU.");
  }
  if (channels_of(source.format) == 0) return cudaErrorInvalidChannelDescriptor;
  const Region* region = region_containing(address_of(source.memory.ptr));
  if (region == nullptr || region->is_freed || address_of(source.memory.ptr) % 512 != 0) {
    return refuse_texture(
        cudaErrorInvalidValue, "a texture is given an address that is not aligned device memory",
        "Pass a pointer from cudaMalloc. An offset into it must be a multiple of 512 bytes.");
  }
  layout = {static_cast<char*>(source.memory.ptr),
            source.memory.pitch,
            {static_cast<int>(source.memory.xsize), static_cast<int>(source.memory.ysize),
             static_cast<int>(source.depth)},
            channels_of(source.format),
            source.format.x / 8,
            source.format.f,
            {}};
  return cudaSuccess;
}

cudaError_t create_object(unsigned long long* object, const cudaResourceDesc* resource,
                          const cudaTextureDesc& sampling) {
  if (object == nullptr || resource == nullptr) return cudaErrorInvalidValue;
  detail::TextureLayout layout{};
  if (const cudaError_t error = describe_resource(layout, *resource); error != cudaSuccess)
    return error;
  const bool is_whole = layout.kind != cudaChannelFormatKindFloat;
  if (sampling.readMode == cudaReadModeNormalizedFloat &&
      (!is_whole || layout.channel_bytes == 4)) {
    return refuse_texture(cudaErrorInvalidNormSetting,
                          "only 8- and 16-bit integers can be read as normalized floats",
                          "Use cudaReadModeElementType.");
  }
  if (sampling.filterMode == cudaFilterModeLinear && is_whole &&
      sampling.readMode == cudaReadModeElementType) {
    return refuse_texture(cudaErrorInvalidFilterSetting,
                          "linear filtering needs a texture that is read as floats",
                          "Use cudaReadModeNormalizedFloat, or cudaFilterModePoint.");
  }
  layout.sampling = sampling;
  Region& region = allocate_packed(Space::kLiteral, sizeof layout, alignof(detail::TextureLayout));
  region.name = "a texture or surface object";
  region.created = current_origin();
  std::memcpy(bytes_at(region.begin), &layout, sizeof layout);
  return answer(object, region.begin);
}

cudaError_t destroy_object(unsigned long long object) {
  if (object == 0) return cudaSuccess;
  synchronize_device();
  Region* region = region_containing(object);
  if (region == nullptr || region->space != Space::kLiteral || region->is_freed)
    return report_bad_handle("texture or surface");
  release(*region, current_origin());
  return cudaSuccess;
}

char* texel_in(cudaArray_const_t array, size_t x_bytes, size_t y) {
  return static_cast<char*>(array->memory.ptr) + y * array->memory.pitch + x_bytes;
}

}  // namespace

bool check_array(cudaArray_const_t array) {
  if (the<Arrays>().all.count(array) == 0) report_bad_handle("array");
  return the<Arrays>().all.count(array) != 0;
}

}  // namespace emulator

using namespace emulator;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api_call([&] {
    return check_array(array) ? answer(format, array->format) : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned /*flags*/) {
  return api_call([&] {
    constexpr size_t kWidest = 131072;
    if (array == nullptr || format == nullptr) return cudaErrorInvalidValue;
    if (channels_of(*format) == 0) return cudaErrorInvalidChannelDescriptor;
    if (extent.width == 0 || std::max({extent.width, extent.height, extent.depth}) > kWidest)
      return cudaErrorInvalidValue;
    auto made =
        std::make_unique<cudaArray>(cudaArray{*format,
                                              {nullptr, extent.width * texel_bytes_of(*format),
                                               extent.width, std::max<size_t>(extent.height, 1)},
                                              std::max<size_t>(extent.depth, 1)});
    const cudaError_t error =
        cudaMalloc(&made->memory.ptr, made->memory.pitch * made->memory.ysize * made->depth);
    if (error != cudaSuccess) return error;
    *array = made.get();
    the<Arrays>().all[*array] = std::move(made);
    return cudaSuccess;
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call([&] {
    if (array == nullptr) return cudaSuccess;
    if (!check_array(array)) return cudaErrorInvalidResourceHandle;
    const cudaError_t error = cudaFree(array->memory.ptr);
    the<Arrays>().all.erase(array);
    return error;
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from,
                                size_t from_pitch, size_t width, size_t height,
                                cudaMemcpyKind kind) {
  return api_call([&] {
    if (!check_array(to)) return cudaErrorInvalidResourceHandle;
    return cudaMemcpy2D(texel_in(to, x_bytes, y), to->memory.pitch, from, from_pitch, width, height,
                        kind);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t to_pitch, cudaArray_const_t from, size_t x_bytes,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return api_call([&] {
    if (!check_array(from)) return cudaErrorInvalidResourceHandle;
    return cudaMemcpy2D(to, to_pitch, texel_in(from, x_bytes, y), from->memory.pitch, width, height,
                        kind);
  });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x_bytes, size_t y, const void* from,
                                     size_t from_pitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return api_call([&] {
    if (!check_array(to)) return cudaErrorInvalidResourceHandle;
    return cudaMemcpy2DAsync(texel_in(to, x_bytes, y), to->memory.pitch, from, from_pitch, width,
                             height, kind, stream);
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t to_pitch, cudaArray_const_t from,
                                       size_t x_bytes, size_t y, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return api_call([&] {
    if (!check_array(from)) return cudaErrorInvalidResourceHandle;
    return cudaMemcpy2DAsync(to, to_pitch, texel_in(from, x_bytes, y), from->memory.pitch, width,
                             height, kind, stream);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from,
                              size_t bytes, cudaMemcpyKind kind) {
  return api_call([&] {
    return check_array(to) ? cudaMemcpy(texel_in(to, x_bytes, y), from, bytes, kind)
                           : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x_bytes, size_t y,
                                size_t bytes, cudaMemcpyKind kind) {
  return api_call([&] {
    return check_array(from) ? cudaMemcpy(to, texel_in(from, x_bytes, y), bytes, kind)
                             : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* /*view*/) {
  return api_call([&] {
    return sampling == nullptr ? cudaErrorInvalidValue
                               : create_object(texture, resource, *sampling);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return api_call([&] { return create_object(surface, resource, {}); });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return api_call([&] { return destroy_object(texture); });
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return api_call([&] { return destroy_object(surface); });
}
