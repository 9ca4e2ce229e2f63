#pragma once

// The shortest lists that still cover both families of schemes, for QCMDPC_SUBJECTS in CI.

namespace testing::subjects {

#if QCMDPC_PRECOMPILED_SCHEMES  // The named sets run the precompiled library's copy of each scheme.
using Kems = List<qcmdpc::Bike<Small>, qcmdpc::Hqc<SmallHqc>, qcmdpc::BikeL1, qcmdpc::Hqc1>;
#else
using Kems = List<qcmdpc::Bike<Small>, qcmdpc::Hqc<SmallHqc> >;
#endif
using Inverters = List<qcmdpc::DefaultInverter>;
using Rules = List<qcmdpc::rules::BikeFlip>;
using Params = Small;

}  // namespace testing::subjects
