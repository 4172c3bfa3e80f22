// cuBLAS's routines. Most are a matrix product or a weighted sum, of arrays seen in some way.
#include <cmath>
#include <cstring>

#include "libraries/blas_call.h"
#include "libraries/dense.h"
#include "platform/text.h"

namespace emulator::blas {
namespace {

using namespace libraries;

// C = alpha A + beta B
void queue_sum(const BlasCall& blas, const Scalar& alpha, const Array& a, const Scalar& beta,
               const Array& b, const Array& c) {
  blas.queue([=](const Call& call) {
    Dense sum = c.is_transposed ? Dense(c.columns, c.rows) : Dense(c.rows, c.columns);
    for (const auto& [weight, array] : {std::pair{alpha.value(call), a}, {beta.value(call), b}}) {
      if (weight == 0) continue;
      const Dense term = call.read(array);
      for (size_t i = 0; i < sum.values.size(); ++i) sum.values[i] += weight * term.values[i];
    }
    call.write(c, sum);
  });
}

void queue_product(const BlasCall& blas, const Product& product) {
  blas.queue([product, in_floats = blas.type != CUDA_R_64F](const Call& call) {
    call.unless_repeated(product.key(),
                         [&] { call.write(product.c, product.compute(call, in_floats)); });
  });
}

Array strided(const BlasCall& blas, const char* name, Vector vector, int64_t n) {
  blas.require(vector.increment != 0, std::string(" is given the increment 0 for ") + name,
               "The increment is 1 for a vector without gaps.");
  return blas.vector(name, vector, n);
}

Array symmetric(const BlasCall& blas, const Array& square, cublasFillMode_t fill) {
  Array array = blas.half_of(square, fill);
  array.is_symmetric = fill != CUBLAS_FILL_MODE_FULL;
  return array;
}

// On the right, X A = B is the same as A' X' = B'.
void queue_triangular(const BlasCall& blas, bool is_right, Triangle given, int64_t n,
                      const Scalar& alpha, Array b, Array c) {
  Array a = blas.half_of(blas.matrix("A", given.a, n, n), given.fill).transposed(is_right);
  a.has_unit_diagonal = given.diagonal == CUBLAS_DIAG_UNIT;
  b = b.transposed(is_right);
  c = c.transposed(is_right);
  if (!given.solves) return queue_product(blas, {alpha, a, b, {}, c});
  blas.queue([=](const Call& call) {
    Dense triangle = call.read(a), x = call.read(b);
    const double times = alpha.value(call);
    for (double& value : x.values) value *= times;
    solve(triangle, (a.part == Array::Part::kLower) != a.is_transposed, x);
    call.write(c, x);
  });
}

double summary_of(Summary what, const std::vector<double>& x, const std::vector<double>& y) {
  double sum = 0;
  size_t best = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const double magnitude = std::abs(x[i]);
    sum = what == Summary::kDot    ? sum + x[i] * y[i]
          : what == Summary::kNorm ? std::hypot(sum, x[i])
                                   : sum + magnitude;
    if (what == Summary::kLargest ? magnitude > std::abs(x[best]) : magnitude < std::abs(x[best]))
      best = i;
  }
  return what < Summary::kLargest || x.empty() ? sum : static_cast<double>(best + 1);
}

// A pointer has the size of a double.
Array pointers_to(const BlasCall& blas, const Array& matrices, int64_t count) {
  return blas.vector(matrices.name, {bytes_at(matrices.address), 1}, count, CUDA_R_64F);
}

Array member_of(const Call& call, Array matrices, int64_t index) {
  const Array pointer = Array{matrices.name, matrices.address, CUDA_R_64F, 1, 1, 1}.moved_by(index);
  call.open(pointer, false);
  std::memcpy(&matrices.address, bytes_at(pointer.address), sizeof(Address));
  return matrices;
}

}  // namespace

Status axpy(Caller caller, int64_t n, const void* alpha, Vector x, Vector y) {
  return run(caller, [&](BlasCall& blas) {
    if (n <= 0) return;
    const Array in = blas.vector("x", x, n), sum = blas.vector("y", y, n);
    queue_sum(blas, blas.scalar("alpha", alpha), in, {1}, sum, sum);
  });
}

Status scal(Caller caller, int64_t n, const void* alpha, Vector x) {
  return run(caller, [&](BlasCall& blas) {
    if (n <= 0 || x.increment <= 0) return;
    const Array array = blas.vector("x", x, n);
    queue_sum(blas, blas.scalar("alpha", alpha), array, {}, array, array);
  });
}

Status exchange(Caller caller, Exchange how, int64_t n, Vector x, Vector y, const void* c,
                const void* s) {
  return run(caller, [&](BlasCall& blas) {
    if (n <= 0) return;
    const Array first = blas.vector("x", x, n), second = blas.vector("y", y, n);
    const bool rotates = how == Exchange::kRotate;
    const Scalar cosine = rotates ? blas.scalar("c", c) : Scalar{},
                 sine = rotates ? blas.scalar("s", s) : Scalar{};
    blas.queue([=](const Call& call) {
      Dense from_x = call.read(first);
      if (how == Exchange::kCopy) return call.write(second, from_x);
      Dense from_y = call.read(second);
      const double along = cosine.value(call), across = sine.value(call);
      for (size_t i = 0; i < from_x.values.size(); ++i) {
        const double u = from_x.values[i], v = from_y.values[i];
        from_x.values[i] = rotates ? along * u + across * v : v;
        from_y.values[i] = rotates ? along * v - across * u : u;
      }
      call.write(first, from_x);
      call.write(second, from_y);
    });
  });
}

Status summarize(Caller caller, Summary what, int64_t n, Vector x, Vector y, void* result) {
  return run(caller, [&](BlasCall& blas) {
    if (n < 0 || (x.increment <= 0 && what != Summary::kDot)) n = 0;
    const Array first = blas.vector("x", x, n),
                second = blas.vector("y", y, what == Summary::kDot ? n : 0);
    const cudaDataType type = what < Summary::kLargest ? blas.type : CUDA_R_32I;
    const bool waits = blas.pointer_mode == CUBLAS_POINTER_MODE_HOST;
    if (waits) {
      blas.check_on_host("the result", result,
                         "Pass the address of a variable, or call cublasSetPointerMode with "
                         "CUBLAS_POINTER_MODE_DEVICE.");
    }
    const Array out = blas.vector("the result", {result, 1}, waits ? 0 : 1, type);
    const Region* region = region_containing(out.address);
    blas.queue(
        [=](const Call& call) {
          const double summary =
              summary_of(what, call.read(first).values, call.read(second).values);
          if (region != nullptr && region->space != Space::kStandIn)
            call.open({out.name, out.address, type, 1, 1, 1}, true);
          put_number(out.address, type, summary);
        },
        waits);
  });
}

Status gemv(Caller caller, cublasFillMode_t fill, int64_t m, int64_t n, const void* alpha, Matrix a,
            Vector x, const void* beta, Vector y) {
  return run(caller, [&](BlasCall& blas) {
    if (blas.size("m", m) * blas.size("n", n) == 0) return;
    if (a.operation != CUBLAS_OP_N) std::swap(m, n);
    queue_product(blas,
                  {blas.scalar("alpha", alpha), symmetric(blas, blas.matrix("A", a, m, n), fill),
                   strided(blas, "x", x, n), blas.scalar("beta", beta), strided(blas, "y", y, m)});
  });
}

Status ger(Caller caller, cublasFillMode_t fill, int64_t m, int64_t n, const void* alpha, Vector x,
           Vector y, Matrix a) {
  return run(caller, [&](BlasCall& blas) {
    queue_product(blas, {blas.scalar("alpha", alpha),
                         strided(blas, "x", x, blas.size("m", m)),
                         strided(blas, "y", y, blas.size("n", n)).transposed(),
                         {1},
                         blas.half_of(blas.matrix("A", a, m, n), fill)});
  });
}

Status trxv(Caller caller, Triangle a, int64_t n, Vector x) {
  return run(caller, [&](BlasCall& blas) {
    const Array vector = strided(blas, "x", x, blas.size("n", n));
    queue_triangular(blas, false, a, n, {1}, vector, vector);
  });
}

Status trxm(Caller caller, cublasSideMode_t side, Triangle a, int64_t m, int64_t n,
            const void* alpha, Matrix b, Matrix c) {
  return run(caller, [&](BlasCall& blas) {
    const Array in = blas.matrix("B", b, blas.size("m", m), blas.size("n", n)),
                out = blas.matrix("C", c, m, n);
    const bool is_right = side == CUBLAS_SIDE_RIGHT;
    queue_triangular(blas, is_right, a, is_right ? n : m, blas.scalar("alpha", alpha), in, out);
  });
}

// A matrix whose weight is zero may be null, so those two are checked when they are read.
Status geam(Caller caller, int64_t m, int64_t n, const void* alpha, Matrix a, const void* beta,
            Matrix b, Matrix c) {
  return run(caller, [&](BlasCall& blas) {
    const Array first = blas.shape("A", a, blas.size("m", m), blas.size("n", n), blas.type);
    const Array second = blas.shape("B", b, m, n, blas.type), sum = blas.matrix("C", c, m, n);
    for (const Matrix& term : {a, b}) {
      blas.require(
          term.data != c.data || (term.operation == CUBLAS_OP_N && term.leading == c.leading),
          " is asked to transpose a matrix in place",
          "C may be A or B only with CUBLAS_OP_N and the same leading dimension.");
    }
    queue_sum(blas, blas.scalar("alpha", alpha), first, blas.scalar("beta", beta), second, sum);
  });
}

Status dgmm(Caller caller, cublasSideMode_t side, int64_t m, int64_t n, Matrix a, Vector x,
            Matrix c) {
  return run(caller, [&](BlasCall& blas) {
    const bool is_right = side == CUBLAS_SIDE_RIGHT;
    const Array in = blas.matrix("A", a, blas.size("m", m), blas.size("n", n)).transposed(is_right);
    const Array diagonal = blas.vector("x", x, is_right ? n : m),
                out = blas.matrix("C", c, m, n).transposed(is_right);
    blas.queue([=](const Call& call) {
      Dense matrix = call.read(in);
      const std::vector<double> factors = call.read(diagonal).values;
      for (size_t i = 0; i < matrix.values.size(); ++i)
        matrix.values[i] *= factors[i % factors.size()];
      call.write(out, matrix);
    });
  });
}

Status symm(Caller caller, cublasSideMode_t side, cublasFillMode_t fill, int64_t m, int64_t n,
            const void* alpha, Matrix a, Matrix b, const void* beta, Matrix c) {
  return run(caller, [&](BlasCall& blas) {
    const bool is_right = side == CUBLAS_SIDE_RIGHT;
    const Array other = blas.matrix("B", b, blas.size("m", m), blas.size("n", n));
    const Array square =
        symmetric(blas, blas.matrix("A", a, is_right ? n : m, is_right ? n : m), fill);
    queue_product(
        blas, {blas.scalar("alpha", alpha), is_right ? other : square, is_right ? square : other,
               blas.scalar("beta", beta), blas.matrix("C", c, m, n)});
  });
}

Status syrk(Caller caller, cublasFillMode_t fill, int64_t n, int64_t k, const void* alpha, Matrix a,
            const void* beta, Matrix c) {
  return run(caller, [&](BlasCall& blas) {
    const Array factor = blas.matrix("A", a, blas.size("n", n), blas.size("k", k));
    queue_product(blas, {blas.scalar("alpha", alpha), factor, factor.transposed(),
                         blas.scalar("beta", beta), blas.half_of(blas.matrix("C", c, n, n), fill)});
  });
}

Status getrf(Caller caller, int n, Matrix matrices, int* pivots, int* info, int count) {
  return run(caller, [&](BlasCall& blas) {
    const Array all = blas.shape("A", matrices, blas.size("n", n), n, blas.type);
    pointers_to(blas, all, blas.size("batchSize", count));
    const Array rows = blas.vector("the pivots", {pivots, 1},
                                   pivots != nullptr ? int64_t{n} * count : 0, CUDA_R_32I);
    const Array verdicts = blas.vector("info", {info, 1}, count, CUDA_R_32I);
    blas.queue([=](const Call& call) {
      Dense chosen(rows.rows, 1), singular(count, 1);
      for (int64_t i = 0; i < count; ++i) {
        const Array one = member_of(call, all, i);
        Dense matrix = call.read(one);
        singular.at(i, 0) = factorize(matrix, rows.rows != 0 ? &chosen.at(i * n, 0) : nullptr);
        call.write(one, matrix);
      }
      call.write(rows, chosen);
      call.write(verdicts, singular);
    });
  });
}

Status gemm(Caller caller, int64_t m, int64_t n, int64_t k, const void* alpha, Factor a, Factor b,
            const void* beta, Factor c, Batch batch) {
  return run(caller, [&](BlasCall& blas) {
    blas.check_types(a.type, b.type, c.type);
    const Product first{blas.scalar("alpha", alpha),
                        blas.shape("A", a.matrix, blas.size("m", m), blas.size("k", k), a.type),
                        blas.shape("B", b.matrix, k, blas.size("n", n), b.type),
                        blas.scalar("beta", beta), blas.shape("C", c.matrix, m, n, c.type)};
    if (blas.size("batchCount", batch.count) == 0 || m == 0 || n == 0) return;
    for (const auto& [array, stride] :
         {std::pair{first.a, a.stride}, {first.b, b.stride}, {first.c, c.stride}}) {
      if (batch.has_pointers) {
        pointers_to(blas, array, batch.count);
      } else {
        blas.check(array);
        blas.check(array.moved_by(stride * (batch.count - 1)));
      }
    }
    const bool in_floats = blas.type != CUDA_R_64F && blas.type != CUDA_R_32I;
    const auto multiply_all = [=](const Call& call) {
      for (int64_t i = 0; i < batch.count; ++i) {
        const auto own = [&](const Array& array, const Factor& factor) {
          return batch.has_pointers ? member_of(call, array, i) : array.moved_by(i * factor.stride);
        };
        const Product product{first.alpha, own(first.a, a), own(first.b, b), first.beta,
                              own(first.c, c)};
        call.write(product.c, product.compute(call, in_floats));
      }
    };
    const std::string key = text(first.key(), " ", a.stride, " ", b.stride, " ", c.stride, " ",
                                 batch.count, " ", batch.has_pointers, in_floats);
    blas.queue([=](const Call& call) { call.unless_repeated(key, [&] { multiply_all(call); }); });
  });
}

}  // namespace emulator::blas
