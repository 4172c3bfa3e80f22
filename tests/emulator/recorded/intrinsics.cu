// The intrinsics, and those functions of the math library whose results are exact.
#include "edge_values.cuh"

// clang-format off
#define ROUNDED(m)                                                                               \
  CASE(__fadd##m(x, y)) CASE(__fsub##m(x, y)) CASE(__fmul##m(x, y)) CASE(__fdiv##m(x, y))        \
  CASE(__frcp##m(x)) CASE(__fsqrt##m(x)) CASE(__fmaf##m(x, y, z)) CASE(__dadd##m(p, q))          \
  CASE(__dmul##m(p, q)) CASE(__ddiv##m(p, q)) CASE(__dsqrt##m(p)) CASE(__fma##m(p, q, p))        \
  CASE(__double2float##m(p)) CASE(__float2int##m(x)) CASE(__float2ull##m(x))                     \
  CASE(__double2uint##m(p)) CASE(__double2ll##m(p)) CASE(__uint2float##m(a))                     \
  CASE(__ll2float##m(v)) CASE(__ull2double##m(v))
#define EXACT(x, y)                                                                              \
  CASE(sqrt(x)) CASE(fabs(x)) CASE(floor(x)) CASE(ceil(x)) CASE(trunc(x)) CASE(rint(x))          \
  CASE(nearbyint(x)) CASE(round(x)) CASE(llrint(x)) CASE(llround(x))                             \
  CASE(fmin(x, y)) CASE(max(x, y)) CASE(copysign(x, y)) CASE(fdim(x, y)) CASE(fmod(x, y))        \
  CASE(remainder(x, y)) CASE(nextafter(x, y)) CASE(fma(x, y, x)) CASE(logb(x)) CASE(ilogb(x))    \
  CASE(ldexp(x, i)) CASE(scalbn(x, j % 200)) CASE(frexp(x, &n)) CASE(n) CASE(isnan(x))           \
  CASE(isinf(x)) CASE(isfinite(x)) CASE(signbit(x)) CASE(remquo(x, y, &n))                       \
  CASE(isnan(remainder(x, y)) ? 0 : n % 8)                                                       \
  { auto whole = x; CASE(modf(x, &whole)) CASE(whole) }
#define BY_SIGN(n, s)                                                                            \
  CASE(__vadd##s##s##n(a, b)) CASE(__vsub##s##s##n(a, b)) CASE(__vavg##s##n(a, b))               \
  CASE(__vmin##s##n(a, b)) CASE(__vmax##s##n(a, b)) CASE(__vabsdiff##s##n(a, b))                 \
  CASE(__vsad##s##n(a, b)) CASE(__vcmplt##s##n(a, b)) CASE(__vcmpge##s##n(a, b))                 \
  CASE(__vsetle##s##n(a, b)) CASE(__vsetgt##s##n(a, b))
// BY_SIGN spells the unsigned ones this way.
#define __vadduu2 __vaddus2
#define __vadduu4 __vaddus4
#define __vsubuu2 __vsubus2
#define __vsubuu4 __vsubus4
#define SIMD(n)                                                                                  \
  BY_SIGN(n, s) BY_SIGN(n, u) CASE(__vadd##n(a, b)) CASE(__vsub##n(a, b)) CASE(__vneg##n(a))     \
  CASE(__vnegss##n(a)) CASE(__vabs##n(a)) CASE(__vabsss##n(a)) CASE(__vhaddu##n(a, b))           \
  CASE(__vcmpeq##n(a, b)) CASE(__vsetne##n(a, b))

__global__ void cases(Sheet* sheet) {
  BEGIN_CASES;
  const u32 a = i32.at[0], b = i32.at[1], c = i32.at[2];
  const int i = a, j = b, k = c;
  const u64 v = i64.at[0], w = i64.at[1];
  const float x = __uint_as_float(f32.at[0]), y = __uint_as_float(f32.at[1]);
  const float z = __uint_as_float(f32.at[2]);
  const double p = __longlong_as_double(f64.at[0]), q = __longlong_as_double(f64.at[1]);
  int n = 0;
  bool high = false, low = false;
  ROUNDED(_rn) ROUNDED(_rz) ROUNDED(_rd) ROUNDED(_ru) EXACT(x, y) EXACT(p, q) SIMD(2) SIMD(4)
  CASE(__saturatef(x)) CASE(__frsqrt_rn(x)) CASE(min(x, q)) CASE(__hiloint2double(i, j))
  CASE(__double2hiint(p)) CASE(__double2loint(p))
  CASE(__popc(a)) CASE(__popcll(v)) CASE(__clz(i)) CASE(__clzll(v)) CASE(__ffs(i)) CASE(__ffsll(v))
  CASE(__brev(a)) CASE(__brevll(v)) CASE(__byte_perm(a, c, b)) CASE(__mul24(i, j))
  CASE(__umul24(a, b)) CASE(__mulhi(i, j)) CASE(__umulhi(a, b)) CASE(__mul64hi(v, w))
  CASE(__umul64hi(v, w)) CASE(__hadd(i, j)) CASE(__rhadd(i, j)) CASE(__uhadd(a, b))
  CASE(__urhadd(a, b)) CASE(__sad(i, j, c)) CASE(__usad(a, b, c)) CASE(__funnelshift_l(a, c, b))
  CASE(__funnelshift_lc(a, c, b)) CASE(__funnelshift_r(a, c, b)) CASE(__funnelshift_rc(a, c, b))
  CASE(__dp4a(i, j, k)) CASE(__dp2a_lo(a, b, c)) CASE(__dp2a_hi(i, j, k)) CASE(abs(i))
  CASE(llabs(v)) CASE(min(i, b)) CASE(max(i, j)) CASE(max(v, (long long)w)) CASE(llmin(v, w))
  CASE(__vimax3_s32(i, j, k)) CASE(__vimin3_s16x2_relu(a, b, c)) CASE(__viaddmax_s32_relu(i, j, k))
  CASE(__viaddmin_u16x2(a, b, c)) CASE(__vimax_s16x2_relu(a, b)) CASE(__vibmax_s32(i, j, &low))
  CASE(low) CASE(__vibmin_u16x2(a, b, &high, &low)) CASE(2 * high + low)
}
// clang-format on

int main(int argc, char**) { return run_cases(cases, argc > 1); }
