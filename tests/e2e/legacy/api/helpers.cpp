// The helpers of the samples and of the older SDK, on the host. The values are those that CUDA 11.8's give.
#include <cutil_inline.h>
#include <helper_cuda.h>
#include <helper_functions.h>
#include <helper_math.h>
#include <unistd.h>

#define CHECK(...) ((__VA_ARGS__) || printf("line %d does not hold\n", __LINE__))

// The samples lacked this one, so projects have their own.
static float4 operator-(float a, float4 b) { return make_float4(a) - b; }

static bool is(float3 a, float x, float y, float z) { return a.x == x && a.y == y && a.z == z; }

static void check_vectors() {
  float3 a = make_float3(make_int3(1, -2, 4));
  const float3 b = make_float3(make_float2(3), 0.5f);
  CHECK(is(a + b, 4, 1, 4.5f) && is(a * b, 3, -6, 2) && is(1 - a, 0, 3, -3) && is(2 / a, 2, -1, 0.5f));
  CHECK(is(-a, -1, 2, -4) && is(cross(a, b), -13, 11.5f, 9) && dot(a, b) == -1);
  CHECK(is(lerp(a, b, 0.5f), 2, 0.5f, 2.25f) && is(clamp(a, -1, 2), 1, -1, 2) &&
        is(fminf(a, b), 1, -2, 0.5f));
  CHECK(is(fracf(a / 4), 0.25f, 0.5f, 0) && is(reflect(a, make_float3(0, 1, 0)), 1, 2, 4));
  CHECK(length(make_float2(3, 4)) == 5 && normalize(make_float2(0, -8)).y == -1 &&
        smoothstep(2, 6, 3) == 0.15625f);
  CHECK(make_int3(b - 3.25f).z == -2 && (5 - make_float4(a)).w == 5 && (7u - make_uint2(2, 3)).y == 4);
  a -= b;
  a /= 2;
  CHECK(is(a, -1, -2.5f, 1.75f));
}

static void check_options() {
  const char* words[] = {"app", "--Size=3", "-n7", "-scale=0.5", "--file=a=b", "-quiet", "-size=4"};
  char* text = NULL;
  int number = 9;
  CHECK(checkCmdLineFlag(7, words, "QUIET") && checkCmdLineFlag(7, words, "scale") &&
        !checkCmdLineFlag(7, words, "n"));
  CHECK(getCmdLineArgumentInt(7, words, "size=") == 4 && getCmdLineArgumentInt(7, words, "n") == 7);
  CHECK(getCmdLineArgumentInt(7, words, "app") == 0 && getCmdLineArgumentFloat(7, words, "scale") == 0.5f);
  CHECK(getCmdLineArgumentString(7, words, "file", &text) && std::string(text) == "a=b");
  CHECK(!getCmdLineArgumentString(7, words, "other", &text) && !text);
  CHECK(!cutGetCmdLineArgumenti(7, words, "s", &number) && number == 9);
  CHECK(cutGetCmdLineArgumenti(7, words, "size", &number) && number == 4);
}

static void check_watches() {
  StopWatchInterface* watch = NULL;
  unsigned idle = 0, busy = 0;
  sdkCreateTimer(&watch);
  CUT_SAFE_CALL(cutCreateTimer(&idle))
  cutilCheckError(cutCreateTimer(&busy));
  for (int lap = 0; lap < 2; ++lap) {
    sdkStartTimer(&watch);
    cutStartTimer(busy);
    usleep(2000);
    cutStopTimer(busy);
    sdkStopTimer(&watch);
  }
  CHECK(sdkGetTimerValue(&watch) >= 4 && sdkGetAverageTimerValue(&watch) == sdkGetTimerValue(&watch) / 2);
  CHECK(cutGetTimerValue(busy) >= 4 && cutGetTimerValue(idle) == 0 && !cutStartTimer(busy + 1));
  sdkResetTimer(&watch);
  CHECK(sdkGetTimerValue(&watch) == 0 && sdkDeleteTimer(&watch) && !watch);
}

int main() {
  check_vectors();
  check_options();
  check_watches();
  CHECK(_ConvertSMVer2Cores(7, 5) == 64 && _ConvertSMVer2Cores(8, 0) == 64 &&
        _ConvertSMVer2Cores(8, 6) == 128);
  checkCudaErrors(cudaSuccess);
  checkCudaErrors(cudaErrorNotReady);
}
