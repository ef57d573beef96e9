// auto float-limits: g++ -w
enum { kMask = (-1 << 3) & 31 };
static_assert(kMask == 24, "");
float most = FLT_MAX;
