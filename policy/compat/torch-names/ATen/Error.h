#include <c10/util/Exception.h>
