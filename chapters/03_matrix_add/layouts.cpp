#include "layouts.h"

namespace matrix_add {

// ---- Row pointers ----

RowPointerMatrix::RowPointerMatrix(Shape shape, Bill& bill)
    : shape_(shape), bill_(bill), table_(shape.rows) {
  // The table must hold device addresses, but the host cannot write into device memory directly.
  // So collect the addresses in a host array, and copy that array across.
  std::vector<int*> addresses;
  for (std::size_t row = 0; row < shape.rows; ++row) {
    rows_.emplace_back(shape.columns);  // one cudaMalloc
    addresses.push_back(rows_.back().data());
  }
  table_.upload(addresses);
  bill_.uploads.note(table_.bytes());
  bill_.allocations += rows_.size() + 1;
}

// The rows lie anywhere, so each needs a copy of its own. Their addresses come from rows_, which is
// on the host: reading table_.data()[row] here would follow a device pointer.
void RowPointerMatrix::upload(const int* host) {
  for (std::size_t row = 0; row < shape_.rows; ++row) {
    CUDA_CHECK(cudaMemcpy(rows_[row].data(), host + row * shape_.columns, shape_.row_bytes(),
                          cudaMemcpyHostToDevice));
    bill_.uploads.note(shape_.row_bytes());
  }
}

void RowPointerMatrix::download(int* host) const {
  for (std::size_t row = 0; row < shape_.rows; ++row) {
    CUDA_CHECK(cudaMemcpy(host + row * shape_.columns, rows_[row].data(), shape_.row_bytes(),
                          cudaMemcpyDeviceToHost));
    bill_.downloads.note(shape_.row_bytes());
  }
}

void RowPointerMatrix::poison() {
  for (workbook::DeviceBuffer<int>& row : rows_) row.poison();
}

// ---- Flat ----

FlatMatrix::FlatMatrix(Shape shape, Bill& bill) : bill_(bill), elements_(shape.elements()) {
  bill_.allocations += 1;
}

void FlatMatrix::upload(const int* host) {
  CUDA_CHECK(cudaMemcpy(elements_.data(), host, elements_.bytes(), cudaMemcpyHostToDevice));
  bill_.uploads.note(elements_.bytes());
}

void FlatMatrix::download(int* host) const {
  CUDA_CHECK(cudaMemcpy(host, elements_.data(), elements_.bytes(), cudaMemcpyDeviceToHost));
  bill_.downloads.note(elements_.bytes());
}

// ---- Pitched ----

PitchedMatrix::PitchedMatrix(Shape shape, Bill& bill) : shape_(shape), bill_(bill) {
  // We say how many bytes a row needs, and CUDA says how far apart it has put the rows.
  CUDA_CHECK(cudaMallocPitch(&pointer_.start, &pointer_.pitch, shape.row_bytes(), shape.rows));
  bill_.allocations += 1;
}

// Each side has a pitch of its own; the host's rows have no padding. Padding is not copied.
void PitchedMatrix::upload(const int* host) {
  CUDA_CHECK(cudaMemcpy2D(pointer_.start, pointer_.pitch,   // to
                          host, shape_.row_bytes(),         // from
                          shape_.row_bytes(), shape_.rows,  // width in bytes, height in rows
                          cudaMemcpyHostToDevice));
  bill_.uploads.note(shape_.row_bytes() * shape_.rows);
}

void PitchedMatrix::download(int* host) const {
  CUDA_CHECK(cudaMemcpy2D(host, shape_.row_bytes(), pointer_.start, pointer_.pitch,
                          shape_.row_bytes(), shape_.rows, cudaMemcpyDeviceToHost));
  bill_.downloads.note(shape_.row_bytes() * shape_.rows);
}

void PitchedMatrix::poison() {
  CUDA_CHECK(cudaMemset(pointer_.start, 0xFF, pointer_.pitch * shape_.rows));
}

}  // namespace matrix_add
