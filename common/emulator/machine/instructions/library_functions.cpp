// The math library as pseudo-instructions, such as `emulator.sin.f32 d, a`. Each is computed in
// double precision by the host's library, so its last bits may differ from those of NVIDIA's.
#include <math.h>

#include <algorithm>

#include "emulator/math_special.h"
#include "machine/instructions/arithmetic.h"

// MinGW has these functions, but hides them from strictly standard C++.
#if defined(__MINGW32__) && defined(__STRICT_ANSI__)
extern "C" {
_CRTIMP double _j0(double), _j1(double), _jn(int, double);
_CRTIMP double _y0(double), _y1(double), _yn(int, double);
}
#endif

#ifdef _WIN32
#define BESSEL(name) _##name
#else
#define BESSEL(name) name
#endif

namespace emulator::arithmetic {
namespace {

struct Function {
  std::string_view opcode;
  double (*of_one)(double) = nullptr;
  double (*of_two)(double, double) = nullptr;
};

int whole(double n) { return static_cast<int>(std::clamp(n, -100000.0, 100000.0)); }
double scaled(double x, double n) { return ldexp(x, whole(n)); }
double first_kind(double n, double x) { return n < 0 ? NAN : BESSEL(jn)(whole(n), x); }
double second_kind(double n, double x) { return n < 0 ? NAN : BESSEL(yn)(whole(n), x); }
double exponent_of(double x, double /*unused*/) { return isfinite(x) && x != 0 ? logb(x) + 1 : 0; }
// MinGW's modf and fdim mistake some infinities and zeros, and its lgamma is coarse near 1 and 2.
double fraction_of(double x, double /*unused*/) { return copysign(isinf(x) ? 0 : x - trunc(x), x); }
double excess_of(double x, double y) { return x <= y ? 0 : x - y; }
double log_of_gamma(double x) { return static_cast<double>(lgammal(x)); }
double quotient_of(double x, double y) {
  int quotient = 0;
  remquo(x, y, &quotient);
  return quotient % 8;
}

#define OF_ONE(name) \
  { "emulator." #name, name }
#define SPECIAL(name) \
  { "emulator." #name, special::name }
#define OF_TWO(name, function) \
  { "emulator." #name, nullptr, function }
// clang-format off
const Function kFunctions[] = {
    OF_ONE(sin), OF_ONE(cos), OF_ONE(tan), OF_ONE(asin), OF_ONE(acos), OF_ONE(atan), OF_ONE(sinh),
    OF_ONE(cosh), OF_ONE(tanh), OF_ONE(asinh), OF_ONE(acosh), OF_ONE(atanh), OF_ONE(exp),
    OF_ONE(exp2), OF_ONE(expm1), OF_ONE(log), OF_ONE(log2), OF_ONE(log10), OF_ONE(log1p),
    OF_ONE(logb), OF_ONE(cbrt), OF_ONE(erf), OF_ONE(erfc), OF_ONE(tgamma),
    {"emulator.lgamma", log_of_gamma},
    OF_ONE(round), SPECIAL(rsqrt), SPECIAL(rcbrt), SPECIAL(exp10), SPECIAL(sinpi), SPECIAL(cospi),
    SPECIAL(erfinv), SPECIAL(erfcinv), SPECIAL(erfcx), SPECIAL(normcdf), SPECIAL(normcdfinv),
    SPECIAL(cyl_bessel_i0), SPECIAL(cyl_bessel_i1),
    {"emulator.j0", BESSEL(j0)}, {"emulator.j1", BESSEL(j1)},
    {"emulator.y0", BESSEL(y0)}, {"emulator.y1", BESSEL(y1)},
    OF_TWO(pow, pow), OF_TWO(atan2, atan2), OF_TWO(hypot, hypot), OF_TWO(fmod, fmod),
    OF_TWO(remainder, remainder), OF_TWO(fdim, excess_of), OF_TWO(ldexp, scaled),
    OF_TWO(jn, first_kind), OF_TWO(yn, second_kind), OF_TWO(frexp_exponent, exponent_of),
    OF_TWO(modf_fraction, fraction_of), OF_TWO(remquo_quotient, quotient_of)};
// clang-format on

template <class T>
void compute(Warp& warp, const Instruction& instruction) {
  const Function& function = instruction.details_as<Function>();
  const Row *a = warp.rows(instruction.operands[1]), *b = warp.rows(instruction.operands[2]);
  Row* const results = warp.rows(instruction.operands[0]);
  using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  constexpr auto kNan = static_cast<Bits>((sizeof(T) == 8 ? kDouble : kSingle).nan());
  for (const unsigned lane : Each{warp.active}) {
    const double x = get<T>(a, lane);
    const double y = function.of_one ? function.of_one(x) : function.of_two(x, get<T>(b, lane));
    set(results, lane, y != y ? kNan : same_bits<Bits>(static_cast<T>(y)));
  }
}

void decode_function(Decoder& decoder) {
  const std::string_view opcode = decoder.statement().opcode;
  const Type type = decoder.take_type();
  if (opcode == "emulator.exp.f32") return emit_alike(decoder, exp_of_floats(), type, 1);
  if (opcode == "emulator.exp2.f32") return emit_alike(decoder, exp2_of_floats(), type, 1);
  for (const Function& function : kFunctions) {
    if (function.opcode != opcode.substr(0, opcode.rfind('.'))) continue;
    const Slot a = decoder.source(1, type), b = function.of_one ? a : decoder.source(2, type);
    const Slot result = decoder.destination(std::size_t{0}, type);
    decoder.emit(type == Type::kF64 ? compute<double> : compute<float>, {result, a, b}).details =
        &function;
    return;
  }
  decoder.refuse();
}

uint64_t next_after(const Form& form, Inputs in) {
  const Format& format = format_of(form.type);
  const double from = float_input(form, in.a), toward = float_input(form, in.b);
  if (from != from || toward != toward) return format.nan();
  if (from == toward) return in.b;
  if (from == 0) return (in.b & format.sign()) | 1;
  return (from < toward) == (from > 0) ? in.a + 1 : in.a - 1;
}

}  // namespace

void add_library_functions(InstructionSet& set) {
  for (const Function& function : kFunctions) set[function.opcode] = decode_function;
  set["emulator.nextafter"] = [](Decoder& d) { emit_scalar(d, next_after, take_float_form(d), 2); };
}

}  // namespace emulator::arithmetic
