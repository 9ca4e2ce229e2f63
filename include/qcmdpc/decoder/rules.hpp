#pragma once

// Every flipping rule.

#include "qcmdpc/decoder/rules/bgf.hpp"
#include "qcmdpc/decoder/rules/bike_flip.hpp"
#include "qcmdpc/decoder/rules/black_gray.hpp"
#include "qcmdpc/decoder/rules/gallager.hpp"
#include "qcmdpc/decoder/rules/maurich.hpp"
#include "qcmdpc/decoder/rules/max_minus_delta.hpp"
#include "qcmdpc/decoder/rules/one_round.hpp"
#include "qcmdpc/decoder/rules/qcbits.hpp"
#include "qcmdpc/decoder/rules/reduced_weight.hpp"
#include "qcmdpc/decoder/rules/staircase.hpp"
#include "qcmdpc/decoder/rules/uniform.hpp"
