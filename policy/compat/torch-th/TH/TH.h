#include <TH/THBlas.h>
#include <TH/THGeneral.h>
#include <TH/THHalf.h>
