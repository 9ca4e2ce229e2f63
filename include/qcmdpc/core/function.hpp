#pragma once

// Declares `std::function`. With libstdc++, the rest of <functional> takes longer to parse
// than all of encryption/.

#include <version>

#if defined(__GLIBCXX__) && __has_include(<bits/std_function.h>)
#include <bits/std_function.h>
#else
#include <functional>
#endif
