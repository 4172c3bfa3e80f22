#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "dice.h"
#include "translate/translate.h"

namespace {

using Words = std::vector<std::string>;
using emulator::translate::Error;

std::string translated(const std::string& text) {
  emulator::translate::Source source(text);
  return translate(source);
}

std::string error_of(const std::string& text) {
  try {
    translated(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::size_t line_of(const std::string& text, const std::string& word) {
  const std::string before = text.substr(0, text.find(word));
  return static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
}

class Generator : public Dice {
 public:
  using Dice::Dice;

  std::string one_of(const Words& words) { return words[below(words.size())]; }
  std::string gap() { return one_of({"", "", " ", "\t", "\n", "\r\n", " \n  "}); }

  // Plain C++ that looks like CUDA.
  std::string decoy() {
    return one_of({"a = b << c >> d;", "A<B<C<int>>> nested(1);", "operator<<<T>(out, x);",
                   "s = \"k<<<1, 2>>>(\\\" __shared__\";", "r = R\"x(k<<<)\"\n>>>()x\";",
                   "c = '<' + '\\'' + 1'000'000;", "int __shared__count, my__global__;",
                   "__attribute__((__noinline__)) void f();", "x = y < z ? p > q : r >> 1;",
                   "t = \"caf\xe9\";", "\n#pragma once\n"});
  }

  std::string kernel() {
    return one_of({"k", "::k", "outer::inner::k", "k<float>", "k<A<B<int>>>", "k<(8 >> 2), N - 1>",
                   "k<1 << 5>", "Table<T>::template k<3>", "(*pointer)", "table[i + 1]",
                   "self->kernels.first", "choose(a, b)"});
  }

  std::string launch_of(const std::string& kernel) {
    const std::string size =
        one_of({"1", "n >> 5", "dim3(a < b, 2)", "Size<A<int>>::value", "{2, 2}",
                "static_cast<int>(n)", "lanes<A<B<int>>>", "(n << 1)"});
    return kernel + gap() + "<<" + gap() + "<" + gap() + size + "," + gap() + size + gap() + ">>" +
           gap() + ">" + gap() + "(" + one_of({"", "a, b", "f(x) >> 1, g<int>(y)"}) + ");";
  }
};

TEST(Translator, LeavesPlainCppAlone) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Generator generator(seed);
    std::string text;
    for (int i = 0; i < 12; ++i) text += generator.decoy() + generator.gap();
    ASSERT_EQ(translated(text), text) << "seed " << seed;
  }
}

TEST(Translator, RewritesEveryLaunchAndKeepsEveryLine) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    Generator generator(seed);
    Words kernels;
    std::string text = "void host() {";
    for (int i = 0; i < 6; ++i) {
      kernels.push_back(generator.kernel());
      text += generator.decoy() +
              generator.one_of({"", "if (x) ", "if (x) {} else ", "case 1: ", "for (;;) "}) +
              generator.launch_of(kernels.back()) + generator.gap() + "mark_" + std::to_string(i) +
              ";" +
              generator.one_of({"", "__shared__\nfloat a[N]\n,b;", "extern __shared__\nint c[];"});
    }
    text += "}";
    const std::string result = translated(text);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text + "\n" + result);
    std::size_t position = 0;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      position = result.find("::emulator::detail::launch(\"" + kernels[i] + "\"", position + 1);
      ASSERT_NE(position, std::string::npos) << kernels[i];
      const std::string mark = "mark_" + std::to_string(i);
      ASSERT_EQ(line_of(result, mark), line_of(text, mark));
    }
    ASSERT_EQ(translated(result), result) << "some CUDA is left";
  }
}

TEST(Translator, AnswersNonsenseWithTextOrAnError) {
  const Words tokens = {"<<<",
                        ">>>",
                        "<",
                        ">",
                        "(",
                        ")",
                        "[",
                        "]",
                        "{",
                        "}",
                        ";",
                        ",",
                        "=",
                        "*",
                        ":",
                        "::",
                        "k",
                        "\"",
                        "'",
                        "R\"",
                        "\n#",
                        "\n",
                        "static",
                        "extern",
                        "return",
                        "operator",
                        "__shared__",
                        "__device__",
                        "__global__",
                        "__constant__",
                        "__launch_bounds__",
                        "asm",
                        "\\"};
  int refused = 0;
  for (unsigned seed = 0; seed < 20000; ++seed) {
    Generator generator(seed);
    std::string text;
    for (std::size_t i = generator.below(14); i > 0; --i)
      text += generator.one_of(tokens) + generator.one_of({"", " "});
    const std::string error = error_of(text);
    if (error == "no error") continue;
    ++refused;
    ASSERT_NE(error.find(": error: "), std::string::npos) << text;
  }
  EXPECT_GT(refused, 1000);
}

TEST(Translator, ErrorsNameTheLearnersFileAndLine) {
  EXPECT_EQ(error_of("# 40 \"my dir/caf\\303\\251.cu\" 2\n\nk<<<1, 2>>(a);"),
            "my dir/caf\xc3\xa9.cu:41: error: a launch reads kernel<<<grid, block>>>(arguments)");
  EXPECT_EQ(error_of("#line 7 \"C:\\\\a.cu\"\n__shared__ int sum = 0;").substr(0, 39),
            "C:\\a.cu:7: error: a __shared__ variable");
}

TEST(Translator, RefusesCallsOfHostFunctionsOnlyWhereTheyArePlain) {
  const std::string helper = "float square(float x) { return x * x; }\n";
  const std::string kernel = "__global__ void k(float* a) { *a = square(*a); }";
  EXPECT_EQ(error_of(helper + kernel),
            ":2: error: device code cannot call the host function 'square'; put __device__ before "
            "its definition on line 1");
  for (const std::string& text :
       {"__device__ " + helper + kernel, "constexpr " + helper + kernel,
        helper + "template <class T> __device__ T square(T x);" + kernel,
        helper + "__host__ __device__ float both() { return square(2); }",
        helper + "__device__ float f() { auto square = [](int) { return 1; }; return square(2); }",
        helper + "__device__ void f() { float square(2); }"}) {
    EXPECT_EQ(error_of(text), "no error") << text;
  }
}

TEST(Translator, SaysWhatItDoesNotSupport) {
  for (const char* text :
       {"__device__ void f() { asm volatile(\"trap;\"); }", "cudaGraph_t graph;",
        "cudaTextureObject_t texture;", "__global__ void k() { k<<<1, 1>>>(); }"}) {
    EXPECT_NE(error_of(text).find("the emulator does not support"), std::string::npos) << text;
  }
}

}  // namespace
