// Integer arithmetic, logic, bit fields, comparison and selection.
#include "edge_values.cuh"

// clang-format off
#define ARITHMETIC(c, t, IN)                                                                    \
  PTX2(c, "add" t, IN) PTX2(c, "sub" t, IN) PTX2(c, "mul.lo" t, IN) PTX2(c, "mul.hi" t, IN)     \
  PTX3(c, "mad.lo" t, IN) PTX3(c, "mad.hi" t, IN) PTX2(c, "div" t, IN) PTX2(c, "rem" t, IN)     \
  PTX2(c, "min" t, IN) PTX2(c, "max" t, IN) PTX3(c, "sad" t, IN)                                \
  NAMED_PTX("shr" t, c, "shr" t " %0, %1, %2;", IN(0), I32(1))                                  \
  COMPARE("setp.lt" t, IN) COMPARE("setp.le" t, IN) COMPARE("setp.ne" t, IN)                    \
  COMPARE("setp.ge" t, IN) PREDICATES("setp.gt.xor" t, "p|q, %2, %3, !c", IN(0), IN(1))         \
  PTX2(r, "set.eq.u32" t, IN)
#define COMPARE(opcode, IN) PREDICATES(opcode, "p, %2, %3", IN(0), IN(1))
#define WIDTH(c, n, IN)                                                                         \
  ARITHMETIC(c, ".s" n, IN) ARITHMETIC(c, ".u" n, IN) PTX1(c, "abs.s" n, IN)                    \
  PTX1(c, "neg.s" n, IN) PTX2(c, "and.b" n, IN) PTX2(c, "or.b" n, IN) PTX2(c, "xor.b" n, IN)    \
  PTX1(c, "not.b" n, IN) PTX1(c, "cnot.b" n, IN) COMPARE("setp.lo.u" n, IN)                     \
  COMPARE("setp.hs.u" n, IN) NAMED_PTX("shl.b" n, c, "shl.b" n " %0, %1, %2;", IN(0), I32(1))   \
  NAMED_PTX("slct.b" n ".s32", c, "slct.b" n ".s32 %0, %1, %2, %3;", IN(0), IN(1), I32(2))      \
  NAMED_PTX("slct.b" n ".f32", c, "slct.b" n ".f32 %0, %1, %2, %3;", IN(0), IN(1), F32(2))      \
  NAMED_PTX("selp.b" n, c, "{ .reg .pred p; setp.lt.s32 p, %3, 0; selp.b" n " %0, %1, %2, p; }", \
            IN(0), IN(1), I32(2))
// PTX defines a field's position and length up to 255.
#define BYTE(i) "r"(static_cast<u32>(i32.at[i] & 0xff))
#define FIELDS(c, n, IN)                                                                        \
  PTX1(r, "popc.b" n, IN) PTX1(r, "clz.b" n, IN) PTX1(c, "brev.b" n, IN)                        \
  PTX1(r, "bfind.u" n, IN) PTX1(r, "bfind.s" n, IN) PTX1(r, "bfind.shiftamt.s" n, IN)           \
  NAMED_PTX("bfe.u" n, c, "bfe.u" n " %0, %1, %2, %3;", IN(2), BYTE(0), BYTE(1))                \
  NAMED_PTX("bfe.s" n, c, "bfe.s" n " %0, %1, %2, %3;", IN(2), BYTE(0), BYTE(1))                \
  NAMED_PTX("bfi.b" n, c, "bfi.b" n " %0, %1, %2, %3, %4;", IN(2), IN(3), BYTE(0), BYTE(1))     \
  CHAIN(c, n, IN, "add.cc.u" n " t, %1, %2; addc.cc.u" n " t, %3, %4; addc.u" n " %0, t, t;")   \
  CHAIN(c, n, IN, "sub.cc.u" n " t, %1, %2; subc.cc.u" n " t, %3, %4; subc.u" n " %0, t, %1;")  \
  CHAIN(c, n, IN, "add.cc.u" n " t, %1, %2; subc.u" n " %0, %3, %4;")                           \
  CHAIN(c, n, IN, "mad.lo.cc.u" n " t, %1, %2, %3; madc.hi.u" n " %0, %1, %2, %4;")             \
  CHAIN(c, n, IN, "mad.hi.cc.s" n " t, %1, %2, %3; madc.lo.cc.s" n " t, t, %2, %4; addc.s" n " %0, t, 0;")
#define CHAIN(c, n, IN, text) \
  NAMED_PTX(text, c, "{ .reg .b" n " t; " text " }", IN(0), IN(1), IN(2), IN(3))
#define BY_SIGN(s)                                                                              \
  PTX2(r, "mul.wide." s "16", I16) PTX2(l, "mul.wide." s "32", I32)                             \
  NAMED_PTX("mul.wide." s "32 by 8", l, "mul.wide." s "32 %0, %1, 8;", I32(0))                  \
  NAMED_PTX("mul.wide." s "32 by 12", l, "mul.wide." s "32 %0, %1, 12;", I32(0))                \
  NAMED_PTX("mad.wide." s "16", r, "mad.wide." s "16 %0, %1, %2, %3;", I16(0), I16(1), I32(2))  \
  NAMED_PTX("mad.wide." s "32", l, "mad.wide." s "32 %0, %1, %2, %3;", I32(0), I32(1), I64(2))  \
  PTX2(r, "mul24.lo." s "32", I32) PTX2(r, "mul24.hi." s "32", I32)                             \
  PTX3(r, "mad24.lo." s "32", I32) PTX3(r, "mad24.hi." s "32", I32)                             \
  PTX3(r, "dp4a." s "32.s32", I32) PTX3(r, "dp4a." s "32.u32", I32)                             \
  PTX3(r, "dp2a.lo." s "32.s32", I32) PTX3(r, "dp2a.hi." s "32.u32", I32)                       \
  PTX2(r, "add." s "16x2", I32) PTX2(r, "min." s "16x2", I32) PTX2(r, "max." s "16x2", I32)     \
  PTX2(r, "szext.wrap." s "32", I32) PTX2(r, "szext.clamp." s "32", I32)                        \
  PTX3(r, "vadd4." s "32.s32.u32.sat", I32) PTX3(r, "vsub2.s32." s "32.s32.add", I32)           \
  PTX3(r, "vavrg4.s32.s32." s "32", I32) PTX3(r, "vabsdiff4.u32." s "32." s "32.add", I32)      \
  PTX3(r, "vset2." s "32.u32.le", I32)

__global__ void cases(Sheet* sheet) {
  BEGIN_CASES;
  WIDTH(h, "16", I16) WIDTH(r, "32", I32) WIDTH(l, "64", I64)
  FIELDS(r, "32", I32) FIELDS(l, "64", I64)
  BY_SIGN("s") BY_SIGN("u")
  PTX2(r, "add.sat.s32", I32) PTX2(r, "sub.sat.s32", I32) PTX3(r, "mad.hi.sat.s32", I32)
  PTX3(r, "mad24.hi.sat.s32", I32) PTX2(r, "max.relu.s32", I32) PTX2(r, "min.relu.s16x2", I32)
  PTX3(r, "shf.l.wrap.b32", I32) PTX3(r, "shf.l.clamp.b32", I32) PTX3(r, "shf.r.wrap.b32", I32)
  PTX3(r, "shf.r.clamp.b32", I32) PTX2(r, "bmsk.wrap.b32", I32) PTX2(r, "bmsk.clamp.b32", I32)
  PTX3(r, "prmt.b32", I32) PTX3(r, "prmt.b32.f4e", I32) PTX3(r, "prmt.b32.b4e", I32)
  PTX3(r, "prmt.b32.rc8", I32) PTX3(r, "prmt.b32.ecl", I32) PTX3(r, "prmt.b32.ecr", I32)
  PTX3(r, "prmt.b32.rc16", I32) PTX2(r, "set.lt.f32.s32", I32)
  NAMED_PTX("lop3.b32", r, "lop3.b32 %0, %1, %2, %3, 0x6a;", I32(0), I32(1), I32(2))
  NAMED_PTX("fns.b32", r, "fns.b32 %0, %1, %2, %3;", I32(0), "r"(u32(i32.at[1] % 32)),
            "r"(int(i32.at[2] % 9) - 4))
  PREDICATES("setp.lt.and.s32", "p|q, %2, %3, c", I32(0), I32(1))
  PREDICATES("setp.eq.or.b32", "p, %2, %3, !c", I32(0), I32(1))
  PREDICATES("setp.lt.s32", "p, %2, %3; and.pred q, p, c; not.pred p, p", I32(0), I32(1))
  PREDICATES("setp.lt.s32", "p, %2, %3; xor.pred q, p, c; @q or.pred p, p, c", I32(0), I32(1))
}
// clang-format on

int main(int argc, char**) { return run_cases(cases, argc > 1); }
