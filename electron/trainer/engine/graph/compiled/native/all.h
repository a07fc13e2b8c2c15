// What is compiled once for each width of vectors, in the order in which it is needed.
#include "vectors.h"
#include "multiply.h"
#include "products.h"
#include "tiles.h"
#include "conv.h"
#include "norm.h"
#include "lstm.h"
