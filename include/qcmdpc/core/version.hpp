#pragma once

// The build reads the version from here.
#define QCMDPC_VERSION_MAJOR 0
#define QCMDPC_VERSION_MINOR 1
#define QCMDPC_VERSION_PATCH 0
